/* The readers behind the rows of device.def. They need no driver and wake no card. */
#include "sources/pci/function.h"

#include "base/files.h"
#include "base/text.h"
#include "document/keys.h"
#include "probe/watch.h"
#include "sources/pci/link_health.h"
#include "sources/pci/pci.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* A function while its rows are read. */
struct function {
    const struct pci_bus *bus;
    const struct pci_function *listed;
    struct pci_place place;
    bool is_awake;
    bool is_responding;
};

/* Whose file a row reads. The last three go to the hardware, and wake it. */
enum subject {
    CACHED,
    LIVE_FUNCTION,
    LIVE_CARD,
    LIVE_PORT,
};

struct pci_attribute {
    struct field field;
    /* NULL with errno set when there is no value. */
    cJSON *(*read)(struct function *function, struct address subject, const char *file);
    const char *file;
    enum subject subject;
};

static cJSON *read_text(struct function *function, struct address subject, const char *file)
{
    return json_take_string(pci_read_text(function->bus->devices, subject, file));
}

/* numa_node is -1 when unknown, which is no number here. */
static cJSON *read_number(struct function *function, struct address subject, const char *file)
{
    uint64_t number;
    return pci_read_number(function->bus->devices, subject, file, 10, &number) ? json_unsigned(number) : NULL;
}

static cJSON *read_id(struct function *function, struct address subject, const char *file)
{
    uint64_t id;
    int digits = strcmp(file, "class") == 0 ? 6 : strcmp(file, "revision") == 0 ? 2 : 4;
    return pci_read_number(function->bus->devices, subject, file, 16, &id)
               ? json_take_string(format_text("%0*" PRIx64, digits, id))
               : NULL;
}

static cJSON *read_link(struct function *function, struct address subject, const char *file)
{
    return json_take_string(pci_link_name(function->bus->devices, subject, file));
}

static cJSON *read_linked_number(struct function *function, struct address subject, const char *file)
{
    uint64_t number;
    char *name = pci_link_name(function->bus->devices, subject, file);
    cJSON *value = text_to_unsigned(name, 10, &number) ? json_unsigned(number) : NULL;
    free(name);
    return value;
}

static cJSON *read_removable(struct function *function, struct address subject, const char *file)
{
    char *text = pci_read_text(function->bus->devices, subject, file);
    cJSON *value = text_equal(text, "removable") ? cJSON_CreateTrue() : NULL;
    free(text);
    return value;
}

static cJSON *read_width(struct function *function, struct address subject, const char *file)
{
    uint64_t lanes = pci_read_width(function->bus->devices, subject, file);
    return lanes ? json_unsigned(lanes) : NULL;
}

static cJSON *read_generation(struct function *function, struct address subject, const char *file)
{
    uint64_t generation = pci_read_generation(function->bus->devices, subject, file);
    return generation ? json_unsigned(generation) : NULL;
}

static cJSON *read_driver_version(struct function *function, struct address subject, const char *file)
{
    char *driver = pci_link_name(function->bus->devices, subject, file);
    char *path = driver ? format_text("sys/module/%s/version", driver) : NULL;
    cJSON *value = path ? json_take_string(files_read_text(function->bus->root, path)) : NULL;
    free(path);
    free(driver);
    return value;
}

static bool has_no_power(int devices, struct address address)
{
    char *state = pci_read_text(devices, address, "power_state");
    bool is_off = text_equal(state, "D3cold");
    free(state);
    return is_off;
}

/* vfio-pci suspends the cards that no guest uses, and so hides a dead one. Its port has lost the link; or the
 * kernel, which got no answer, calls the card D3cold although nothing can have cut its power. Other drivers
 * switch a card off by ways of their own. */
static bool is_dead_in_its_sleep(const struct function *function)
{
    int devices = function->bus->devices;
    struct address card = function->listed->address;
    char *driver = pci_link_name(devices, card, "driver");
    char *power_switch = format_text("%s/firmware_node/power_resources_D3hot", address_text(card).text);
    uint64_t lanes;
    bool is_dead =
        text_contains(driver, "vfio") && function->place.has_port &&
        faccessat(devices, power_switch, F_OK, 0) != 0 && !has_no_power(devices, function->place.port) &&
        (has_no_power(devices, card) ||
         (!pci_is_suspended(devices, function->place.port) &&
          pci_read_number(devices, function->place.port, "current_link_width", 10, &lanes) && !lanes));
    free(power_switch);
    free(driver);
    errno = 0;
    return is_dead;
}

/* A read of config space resumes the port, and the card only from D3cold. */
static bool can_be_read_in_its_sleep(const struct function *function)
{
    int devices = function->bus->devices;
    char *driver = pci_link_name(devices, function->listed->address, "driver");
    char *state = pci_read_text(devices, function->listed->address, "power_state");
    bool can_be = text_contains(driver, "vfio") && text_has_word("D0 D3hot", state) &&
                  !(function->place.has_port && pci_is_suspended(devices, function->place.port));
    free(state);
    free(driver);
    errno = 0;
    return can_be;
}

/* A virtual function's ids read all ones too, but not its class. */
static cJSON *read_responding(struct function *function, struct address subject, const char *file)
{
    if (!function->is_awake && is_dead_in_its_sleep(function))
        return cJSON_CreateFalse();
    if (!function->is_awake && !can_be_read_in_its_sleep(function))
        return NULL;
    uint8_t header[16];
    char *path = format_text("%s/%s", address_text(subject).text, file);
    ssize_t size = files_read_at(function->bus->devices, path, header, sizeof header, 0);
    free(path);
    if (size < 4)
        return NULL;
    function->is_responding = false;
    for (ssize_t i = 0; i < size; i++)
        function->is_responding |= header[i] != 0xFF;
    return cJSON_CreateBool(function->is_responding);
}

static cJSON *derive_address(struct function *function, struct address subject, const char *file)
{
    (void)function;
    (void)file;
    return json_string(address_text(subject).text);
}

static cJSON *derive_name(struct function *function, struct address subject, const char *file)
{
    (void)subject;
    struct pci_identity identity = function->listed->identity;
    struct pci_ids ids = function->bus->ids;
    return json_take_string(strcmp(file, "vendor") == 0
                                ? pci_ids_vendor(ids, identity.vendor)
                                : pci_ids_device(ids, identity.vendor, identity.device));
}

static cJSON *derive_slot(struct function *function, struct address subject, const char *file)
{
    (void)subject;
    (void)file;
    return json_string(function->listed->slot);
}

static cJSON *derive_emulated(struct function *function, struct address subject, const char *file)
{
    (void)file;
    return cJSON_CreateBool(function->bus->is_in_guest ||
                            pci_port_is_emulated(function->bus->devices, subject));
}

static cJSON *derive_root(struct function *function, struct address subject, const char *file)
{
    (void)subject;
    (void)file;
    return *function->place.root_complex ? json_string(function->place.root_complex) : NULL;
}

static cJSON *derive_bridges(struct function *function, struct address subject, const char *file)
{
    (void)subject;
    (void)file;
    cJSON *bridges = *function->place.root_complex ? cJSON_CreateArray() : NULL;
    for (size_t i = 0; bridges && i < function->place.bridge_count; i++)
        json_append(bridges, json_string(address_text(function->place.bridges[i]).text));
    return bridges;
}

static cJSON *read_narrowest(struct function *function, struct address subject, const char *file)
{
    (void)subject;
    (void)file;
    return pci_read_narrowest_link(function->bus->devices, &function->place);
}

static cJSON *read_slowed(struct function *function, struct address subject, const char *file)
{
    (void)subject;
    (void)file;
    return pci_read_slowed_link(function->bus->devices, &function->place);
}

static cJSON *read_acs(struct function *function, struct address subject, const char *file)
{
    (void)subject;
    (void)file;
    return pci_read_acs_redirect(function->bus->devices, &function->place);
}

static cJSON *read_errors(struct function *function, struct address subject, const char *file)
{
    (void)file;
    return pci_read_errors(function->bus->devices, subject);
}

static cJSON *read_bridge_errors(struct function *function, struct address subject, const char *file)
{
    (void)subject;
    (void)file;
    return pci_read_bridge_errors(function->bus->devices, &function->place);
}

#define TEXT ROW_TYPE(&shape_string, "sysfs text")
#define NUMBER ROW_TYPE(&shape_integer, "sysfs text")
#define BOOL ROW_TYPE(&shape_boolean, "sysfs text")
#define FROM(reader, name) .read = (reader), .file = (name)

/* clang-format off */
#define ATTRIBUTE ATTRIBUTE_ROW

static const struct pci_attribute attributes[] = {
#include "sources/pci/device.def"
};
/* clang-format on */
const struct shape pci_function_table = OBJECT_OF(attributes);

static cJSON *read_row(struct function *function, const struct pci_attribute *attribute)
{
    errno = 0;
    if ((attribute->subject != CACHED && (!function->is_awake || !function->is_responding)) ||
        (attribute->subject == LIVE_PORT && !function->place.has_port))
        return NULL;
    return attribute->read(function,
                           attribute->subject == LIVE_PORT   ? function->place.port
                           : attribute->subject == LIVE_CARD ? function->place.card
                                                             : function->listed->address,
                           attribute->file);
}

static cJSON *read_rows(struct function function, size_t first)
{
    cJSON *values = cJSON_CreateObject();
    for (size_t row = first; row < COUNT(attributes); row++)
        json_set(values, attributes[row].field.key, read_row(&function, &attributes[row]));
    return values;
}

/* From this row on, a file that hangs says nothing about the card. */
static size_t first_tree_row(void)
{
    return shape_row(&pci_function_table, PCI(root_complex));
}

static cJSON *read_tree_rows(const void *function)
{
    return read_rows(*(const struct function *)function, first_tree_row());
}

static struct function start(const struct pci_bus *bus, const struct pci_function *listed)
{
    return (struct function){bus, listed, pci_find_place(bus->devices, listed->address),
                             !pci_is_suspended(bus->devices, listed->address), true};
}

void pci_function_report(struct emitter *emitter, const struct pci_bus *bus,
                         const struct pci_function *function)
{
    struct function reading = start(bus, function);
    for (size_t row = 0, end = first_tree_row(); row < end; row++) {
        emit_query(emitter, "read", attributes[row].file);
        cJSON *value = read_row(&reading, &attributes[row]);
        if (!value)
            emit_file_error(emitter);
        emit_value(emitter, row, value);
    }
    emit_values(emitter, &pci_function_table, watch_run(emitter, read_tree_rows, &reading));
}

cJSON *pci_function_read(const struct pci_bus *bus, const struct pci_function *function)
{
    return read_rows(start(bus, function), 0);
}

struct pci_bus pci_bus_open(int root)
{
    char *processor = files_read_text(root, "proc/cpuinfo");
    bool is_in_guest = text_has_word(processor, "hypervisor");
    free(processor);
    return (struct pci_bus){root, files_open_folder(root, PCI_DEVICES), is_in_guest, pci_ids_open(),
                            pci_slots_read(root)};
}

void pci_bus_close(struct pci_bus *bus)
{
    pci_slots_free(&bus->slots);
    pci_ids_close(bus->ids);
    close(bus->devices);
}
