/* Putting shapes together from the walkers' tables. */
#include "document/source_shapes.h"

#include "probe/answer.h"

static struct shape *new_object(void)
{
    struct shape *object = allocate(1, sizeof *object);
    *object = (struct shape){.kind = SHAPE_OBJECT, .row_size = sizeof(struct field)};
    return object;
}

static const struct shape *list_of(const struct shape *item)
{
    struct shape *list = allocate(1, sizeof *list);
    *list = (struct shape)ARRAY_OF(item);
    return list;
}

static void add(struct shape *object, const char *key, const struct shape *shape, const char *meaning,
                bool required)
{
    struct field *fields = grow((void *)object->rows, object->row_count, sizeof *fields);
    fields[object->row_count++] = (struct field){FIELD(key, shape, meaning), .required = required};
    object->rows = fields;
}

static const struct shape *devices_of(const struct walker *walker)
{
    struct shape *device = new_object();
    add(device, DEVICE(gpu_id), &shape_string, "The GPU that this belongs to; left out for what is no GPU.",
        false);
    add(device, DEVICE(attributes), walker->device_table, "What the source says of it.", true);
    return list_of(device);
}

static const struct shape *groups_of(const struct walker *walker)
{
    struct shape *group = new_object();
    add(group, GROUP(library), &shape_string, "The library that provides it.", false);
    add(group, GROUP(attributes), walker->group_table, "What it says of itself.", true);
    add(group, GROUP(devices), devices_of(walker), "Its devices.", true);
    return list_of(group);
}

static const struct shape *shape_of(const struct source *source)
{
    struct shape *object = new_object();
    add(object, SOURCE(status), &shape_string, "ok, absent, skipped, partial or failed.", true);
    add(object, SOURCE(errors), &error_list, "What went wrong.", true);
    for (const struct walker *const *each = source->walkers; *each; each++) {
        const struct walker *walker = *each;
        if (walker->group_table && !walker->lists_groups)
            add(object, SOURCE(attributes), walker->group_table, "What the driver says of itself.", false);
        if (walker->list)
            add(object, walker->list, walker->lists_groups ? groups_of(walker) : devices_of(walker),
                walker->list_meaning ? walker->list_meaning : "Every device; left out by --brief.", false);
    }
    return object;
}

struct shape source_shapes_build(void)
{
    struct shape all = {.kind = SHAPE_OBJECT, .row_size = sizeof(struct field)};
    /* An older document lacks the sources that came after it. */
    for (const struct source *const *source = sources; *source; source++)
        add(&all, (*source)->name, shape_of(*source), "One source's status and raw answers.",
            !(*source)->since);
    return all;
}
