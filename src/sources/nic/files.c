/* Reading a NIC's files. */
#include "base/files.h"

#include "base/text.h"
#include "document/keys.h"
#include "sources/nic/nic.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

char *nic_read_text(const struct nic *nic, const char *folder, const char *file)
{
    char *path = format_text("%s/%s", folder, file);
    char *text = files_read_text(nic->devices, path);
    free(path);
    return text;
}

cJSON *nic_read_fact(const struct nic *nic, const char *folder, const char *file)
{
    enum {
        LONGEST = 128
    };
    char *text = nic_read_text(nic, folder, file);
    bool is_fact = !text_is_placeholder(text) && strlen(text) <= LONGEST;
    for (const char *at = text; is_fact && *at; at++)
        is_fact = isascii(*at) && isprint(*at);
    cJSON *value = is_fact ? json_string(text) : NULL;
    free(text);
    return value;
}

uint64_t nic_read_number(const struct nic *nic, const char *folder, const char *file)
{
    char *text = nic_read_text(nic, folder, file);
    uint64_t number = text && isdigit((unsigned char)*text) ? strtoull(text, NULL, 0) : 0;
    free(text);
    return number;
}

cJSON *nic_read_count(const struct nic *nic, const char *folder, const char *file)
{
    char *text = nic_read_text(nic, folder, file);
    uint64_t count;
    cJSON *value = text_to_unsigned(text, 10, &count) ? json_unsigned(count) : NULL;
    free(text);
    return value;
}

bool nic_has(const struct nic *nic, const char *name)
{
    char *path = format_text("%s/%s", nic->address, name);
    bool is_there = faccessat(nic->devices, path, F_OK, 0) == 0;
    free(path);
    return is_there;
}

cJSON *nic_port(const struct nic *nic, uint64_t index)
{
    /* Ports come in rising order, so the search from the end is short. */
    for (cJSON *port = nic->ports->child ? nic->ports->child->prev : NULL; port;
         port = port == nic->ports->child ? NULL : port->prev) {
        if (json_count(port, PORT(index)) == index)
            return port;
        if (json_count(port, PORT(index)) < index)
            break;
    }
    cJSON *port = json_add_object(nic->ports);
    json_set(port, PORT(index), json_unsigned(index));
    return port;
}
