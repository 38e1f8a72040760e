/* Reading a table of sysfs files for each card of a driver. */
#include "sources/pci/driver_files.h"
#include "base/files.h"
#include "base/memory.h"
#include "base/text.h"
#include "sources/pci/topology.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

cJSON *driver_file_address(const struct card_folder *card, const char *pattern)
{
    (void)pattern;
    return json_string(address_text(card->address).text);
}

cJSON *driver_file_text(const struct card_folder *card, const char *pattern)
{
    char *path = files_match(card->folder, pattern);
    char *text = path ? files_read_text(card->folder, path) : NULL;
    cJSON *value = text && *text ? json_string(text) : NULL;
    free(text);
    free(path);
    return value;
}

static bool read_number(const struct card_folder *card, const char *pattern, uint64_t *number)
{
    char *path = files_match(card->folder, pattern);
    bool is_read = path && files_read_number(card->folder, path, 10, number);
    free(path);
    return is_read;
}

cJSON *driver_file_number(const struct card_folder *card, const char *pattern)
{
    uint64_t number;
    return read_number(card, pattern, &number) ? json_unsigned(number) : NULL;
}

cJSON *driver_file_milliwatts(const struct card_folder *card, const char *pattern)
{
    uint64_t microwatts;
    return read_number(card, pattern, &microwatts) && microwatts ? json_unsigned(microwatts / 1000) : NULL;
}

static void walk_card(struct emitter *emitter, const struct shape *table, const struct card_folder *card,
                      bool is_suspended)
{
    for (size_t row = 0; row < table->row_count; row++) {
        const struct driver_file *file = (const struct driver_file *)shape_field(table, row);
        if (file->asks_hardware && is_suspended)
            continue;
        emit_query(emitter, "read", file->pattern);
        errno = 0;
        cJSON *value = file->read(card, file->pattern);
        if (!value && file->is_essential && errno)
            emit_file_failure(emitter);
        else if (!value && !file->asks_hardware)
            emit_file_error(emitter);
        emit_value(emitter, row, value);
    }
}

void driver_files_walk(struct emitter *emitter, const struct job *job, const char *drivers,
                       int (*open_folder)(const struct card_folder *function))
{
    emit_call(emitter, PCI_DEVICES);
    int devices = files_open_folder(job->root, PCI_DEVICES);
    size_t bound_count;
    struct address *bound = pci_list_bound(devices, drivers, &bound_count);
    struct card_folder *cards = allocate(bound_count, sizeof *cards);
    size_t count = 0;
    for (size_t i = 0; i < bound_count; i++) {
        struct card_folder card = {job->root, files_open_folder(devices, address_text(bound[i]).text),
                                   bound[i]};
        if (open_folder && card.folder >= 0) {
            int function = card.folder;
            card.folder = open_folder(&card);
            close(function);
        }
        if (card.folder >= 0)
            cards[count++] = card;
    }
    if (count)
        emit_count(emitter, count);
    else
        emit_absent(emitter);
    for (size_t i = 0; i < count; i++) {
        if (emit_device(emitter, i, 0)) {
            walk_card(emitter, job->walker->device_table, &cards[i],
                      pci_is_suspended(devices, cards[i].address));
            emit_device_end(emitter);
        }
        close(cards[i].folder);
    }
    free(cards);
    free(bound);
    if (devices >= 0)
        close(devices);
}
