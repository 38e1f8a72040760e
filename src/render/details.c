/* Printing a record by its shape, so that a new key shows without any code. */
#include "render/details.h"
#include "base/text.h"
#include "document/document.h"
#include "render/columns.h"

#include <stdlib.h>

static char *show_field(const struct field *field, const cJSON *value)
{
    if (value && field && text_equal(field->unit, "bytes"))
        return show_bytes(json_count(value, ""));
    if (value && field && text_equal(field->unit, "milliwatts"))
        return format_text("%g W", (double)json_count(value, "") / 1000);
    return show_value(value);
}

static bool is_table(const struct field *field)
{
    return field->shape->kind == SHAPE_ARRAY && field->shape->item->kind == SHAPE_OBJECT;
}

static bool has_column(const cJSON *list, const struct field *field)
{
    for (const cJSON *item = list->child; item; item = item->next)
        if (json_get(item, field->key))
            return true;
    return false;
}

static void print_table(const char *path, const struct shape *shape, const cJSON *list, struct buffer *out)
{
    struct columns columns = {0};
    for (size_t i = 0; i < shape->row_count; i++)
        if (has_column(list, shape_field(shape, i)))
            columns_add(&columns, shape_field(shape, i)->key);
    columns.width = columns.count;
    if (!columns.width)
        return;
    for (const cJSON *item = list->child; item; item = item->next)
        for (size_t i = 0; i < shape->row_count; i++)
            if (has_column(list, shape_field(shape, i)))
                columns_take(&columns,
                             show_field(shape_field(shape, i), json_get(item, shape_field(shape, i)->key)));
    buffer_add(out, "\n");
    print_line(out, "%s (%d)", path, cJSON_GetArraySize(list));
    columns_print(&columns, out);
}

/* The shape is NULL for what a later version has added. */
static void add_values(const char *parent, const struct shape *shape, const cJSON *object,
                       struct columns *values, struct buffer *tables)
{
    for (const cJSON *item = object->child; item; item = item->next) {
        const struct field *field =
            shape && shape->kind == SHAPE_OBJECT ? shape_find(shape, item->string) : NULL;
        char *path = format_text("%s%s%s", parent, *parent ? "." : "", item->string);
        if (cJSON_IsObject(item)) {
            add_values(path, field ? field->shape : NULL, item, values, tables);
        } else if (field && is_table(field)) {
            print_table(path, field->shape->item, item, tables);
        } else {
            columns_add(values, path);
            columns_take(values, show_field(field, item));
        }
        free(path);
    }
}

static void print_device(const struct shape *shape, const cJSON *device, struct buffer *out)
{
    struct columns values = {.width = 2};
    struct buffer tables = {0};
    add_values("", shape, device, &values, &tables);
    buffer_add(out, out->length ? "\n" : "");
    columns_print(&values, out);
    buffer_add(out, buffer_text(&tables));
    buffer_free(&tables);
}

void details_print_findings(const cJSON *findings, struct buffer *out)
{
    struct buffer ids = {0};
    for (const cJSON *finding = findings->child; finding; finding = finding->next) {
        bool is_ignored = json_is_true(finding, FINDING(ignored));
        if (finding_subject(finding))
            buffer_format(&ids, " %s", finding_subject(finding));
        if (text_equal(json_text(finding, FINDING(message)), json_text(finding->next, FINDING(message))) &&
            is_ignored == json_is_true(finding->next, FINDING(ignored)))
            continue;
        buffer_add(out, "\n");
        print_line(out, "%s%s: %s%s", json_text(finding, FINDING(severity)),
                   is_ignored                                       ? " (ignored)"
                   : json_is_true(finding, FINDING(escalated))      ? " (fails the node)"
                   : finding_verdict(finding) == VERDICT_UNVERIFIED ? " (leaves the node unverified)"
                                                                    : "",
                   json_text(finding, FINDING(code)), buffer_text(&ids));
        print_line(out, "  %s", json_text(finding, FINDING(message)));
        if (json_text(finding, RELAPSE(first_at)))
            print_line(out, "  Since %s.", json_text(finding, RELAPSE(first_at)));
        buffer_free(&ids);
    }
}

void details_print(const cJSON *document, struct buffer *out)
{
    for (const struct device_kind *kind = device_kinds; kind < device_kinds + DEVICE_KINDS; kind++) {
        const cJSON *device;
        cJSON_ArrayForEach (device, json_get(document, kind->list))
            print_device(kind->shape, device, out);
    }
    details_print_findings(json_get(document, DOCUMENT(findings)), out);
}
