/* Walking the cards of a kernel driver that tells all it knows in sysfs, by a table of its files. */
#ifndef GPUINV_SOURCES_PCI_DRIVER_FILES_H
#define GPUINV_SOURCES_PCI_DRIVER_FILES_H

#include "base/address.h"
#include "base/shape.h"
#include "probe/emit.h"
#include "probe/source.h"

struct card_folder {
    int root;
    int folder;
    struct address address;
};

struct driver_file {
    struct field field;
    /* NULL when there is no value, with errno set if the file is why. */
    cJSON *(*read)(const struct card_folder *card, const char *pattern);
    const char *pattern; /* as files_match takes it */
    bool asks_hardware;  /* so it is not read from a suspended card, and may be refused without harm */
    bool is_essential;   /* without it, nothing is known of the card */
};

#define FILE_ROW(shape, reader, name) ROW_TYPE(shape, "sysfs text"), .read = (reader), .pattern = (name)
#define FILE_ADDRESS FILE_ROW(&shape_string, driver_file_address, "")
#define FILE_TEXT(name) FILE_ROW(&shape_string, driver_file_text, name)
#define FILE_NUMBER(name) FILE_ROW(&shape_integer, driver_file_number, name)

cJSON *driver_file_address(const struct card_folder *card, const char *pattern);
cJSON *driver_file_text(const struct card_folder *card, const char *pattern);
cJSON *driver_file_number(const struct card_folder *card, const char *pattern);
/* hwmon gives microwatts, and 0 for no limit. */
cJSON *driver_file_milliwatts(const struct card_folder *card, const char *pattern);

/* Reports each function that is bound to one of the drivers, with the rows of the walker's device table.
 * open_folder, which may be NULL, is given the function's folder. It returns another that has the driver's
 * files, or -1 to leave the card out. */
void driver_files_walk(struct emitter *emitter, const struct job *job, const char *drivers,
                       int (*open_folder)(const struct card_folder *function));

#endif
