/* Reading the links between bridges, their Access Control Services, and AER's counts. */
#include "sources/pci/link_health.h"

#include "base/files.h"
#include "base/text.h"
#include "document/keys.h"

#include <endian.h>
#include <stdlib.h>

/* A root port is followed by each switch's upstream and downstream port, and a cable runs above every
 * upstream one. */
cJSON *pci_read_narrowest_link(int devices, const struct pci_place *place)
{
    size_t found = 0;
    uint64_t narrowest = UINT64_MAX;
    uint64_t its_offer = 0;
    for (size_t i = 1; i < place->bridges_above_card; i += 2) {
        uint64_t width = pci_read_width(devices, place->bridges[i], "current_link_width");
        uint64_t below = pci_read_width(devices, place->bridges[i], "max_link_width");
        uint64_t above = pci_read_width(devices, place->bridges[i - 1], "max_link_width");
        uint64_t offer = below < above ? below : above;
        if (width && (width < narrowest || (width == narrowest && offer > its_offer))) {
            found = i;
            narrowest = width;
            its_offer = offer;
        }
    }
    cJSON *link = found ? cJSON_CreateObject() : NULL;
    if (link) {
        json_set(link, NARROWEST_LINK(bridge), json_string(address_text(place->bridges[found]).text));
        json_set(link, NARROWEST_LINK(width), json_unsigned(narrowest));
        json_set(link, NARROWEST_LINK(max_width), its_offer ? json_unsigned(its_offer) : NULL);
    }
    return link;
}

cJSON *pci_read_slowed_link(int devices, const struct pci_place *place)
{
    cJSON *link = NULL;
    for (size_t i = 1; i < place->bridges_above_card; i += 2) {
        uint64_t generation = pci_read_generation(devices, place->bridges[i], "current_link_speed");
        uint64_t below = pci_read_generation(devices, place->bridges[i], "max_link_speed");
        uint64_t above = pci_read_generation(devices, place->bridges[i - 1], "max_link_speed");
        uint64_t offer = below < above ? below : above;
        if (!generation || generation >= offer ||
            (link && generation >= json_count(link, SLOWED_LINK(generation))))
            continue;
        link = link ? link : cJSON_CreateObject();
        json_set(link, SLOWED_LINK(bridge), json_string(address_text(place->bridges[i]).text));
        json_set(link, SLOWED_LINK(generation), json_unsigned(generation));
        json_set(link, SLOWED_LINK(max_generation), json_unsigned(offer));
    }
    return link;
}

enum redirection {
    NOT_REDIRECTED,
    NOT_KNOWN,
    REDIRECTED,
};

/* Each word of config space costs a bus cycle, and in a guest an exit, so only the chain of headers is read.
 */
static enum redirection read_redirection(int devices, const char *path)
{
    enum {
        FIRST_FOR_ROOT = 64,
        FIRST_EXTENDED = 256,
        MOST_CAPABILITIES = 64,
        ACS = 0x000d,
        REQUESTS_AND_COMPLETIONS = 0x000c,
    };
    uint32_t words[2];
    if (files_read_at(devices, path, words, sizeof *words, FIRST_FOR_ROOT) != sizeof *words)
        return NOT_KNOWN;
    for (off_t at = FIRST_EXTENDED, count = 0; at >= FIRST_EXTENDED && count < MOST_CAPABILITIES; count++) {
        ssize_t size = files_read_at(devices, path, words, sizeof words, at);
        if (size != sizeof words || words[0] == UINT32_MAX)
            return size == 0 && !count ? NOT_REDIRECTED : NOT_KNOWN;
        if ((le32toh(words[0]) & 0xffff) == ACS)
            return le32toh(words[1]) >> 16 & REQUESTS_AND_COMPLETIONS ? REDIRECTED : NOT_REDIRECTED;
        at = le32toh(words[0]) >> 20 & ~3U;
    }
    return NOT_REDIRECTED;
}

cJSON *pci_read_acs_redirect(int devices, const struct pci_place *place)
{
    enum redirection worst = place->bridge_count ? NOT_REDIRECTED : NOT_KNOWN;
    for (size_t i = 0; i < place->bridge_count && worst != REDIRECTED; i++) {
        char *path = format_text("%s/config", address_text(place->bridges[i]).text);
        enum redirection own = read_redirection(devices, path);
        worst = own > worst ? own : worst;
        free(path);
    }
    return worst == NOT_KNOWN ? NULL : cJSON_CreateBool(worst == REDIRECTED);
}

cJSON *pci_read_errors(int devices, struct address address)
{
    static const struct {
        const char *key;
        const char *file;
        const char *label;
    } totals[] = {
        {PCI_ERRORS(correctable), "aer_dev_correctable", "TOTAL_ERR_COR"},
        {PCI_ERRORS(nonfatal), "aer_dev_nonfatal", "TOTAL_ERR_NONFATAL"},
        {PCI_ERRORS(fatal), "aer_dev_fatal", "TOTAL_ERR_FATAL"},
    };
    cJSON *errors = NULL;
    for (size_t i = 0; i < COUNT(totals); i++) {
        char *text = pci_read_text(devices, address, totals[i].file);
        char *total = files_find_value(text, totals[i].label, ' ');
        uint64_t count;
        if (text_to_unsigned(total, 10, &count)) {
            errors = errors ? errors : cJSON_CreateObject();
            json_set(errors, totals[i].key, json_unsigned(count));
        }
        free(total);
        free(text);
    }
    return errors;
}

/* After a fatal error the kernel cannot ask the card, and counts it only at the port above. */
cJSON *pci_read_bridge_errors(int devices, const struct pci_place *place)
{
    cJSON *sum = NULL;
    const struct address *lowest = NULL;
    for (size_t i = 0; i < place->bridge_count; i++) {
        cJSON *own = pci_read_errors(devices, place->bridges[i]);
        sum = sum || !own ? sum : cJSON_CreateObject();
        const cJSON *count;
        cJSON_ArrayForEach (count, own)
            json_set(sum, count->string,
                     json_unsigned(json_count(sum, count->string) + json_count(count, "")));
        if (json_count(own, PCI_ERRORS(fatal)) || json_count(own, PCI_ERRORS(nonfatal)))
            lowest = &place->bridges[i];
        cJSON_Delete(own);
    }
    if (lowest)
        json_set(sum, PCI_ERRORS(bridge), json_string(address_text(*lowest).text));
    if (sum)
        shape_arrange(&pci_errors_shape, sum);
    return sum;
}
