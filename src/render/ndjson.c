/* One line of JSON for each GPU: its record, with its node's identity. */
#include "base/text.h"
#include "document/document.h"
#include "document/keys.h"
#include "render/format.h"
#include "render/rows.h"

bool row_has_finding(const cJSON *gpu, const cJSON *finding)
{
    const char *id = finding_subject(finding);
    return !id || !gpu || text_equal(id, json_text(gpu, GPU(id)));
}

void ndjson_row(const cJSON *document, const cJSON *gpu, struct buffer *out)
{
    static const char *const node_keys[] = {DOCUMENT(collected_at), DOCUMENT(complete), DOCUMENT(host),
                                            DOCUMENT(labels)};
    cJSON *row = cJSON_CreateObject();
    for (size_t i = 0; i < COUNT(node_keys); i++)
        cJSON_AddItemReferenceToObject(row, node_keys[i], json_get(document, node_keys[i]));
    cJSON *findings = cJSON_AddArrayToObject(row, DOCUMENT(findings));
    cJSON *item;
    cJSON_ArrayForEach (item, json_get(document, DOCUMENT(findings)))
        if (row_has_finding(gpu, item))
            cJSON_AddItemReferenceToArray(findings, item);
    /* A newer document's GPU could have a key with one of those names. */
    cJSON *record = cJSON_CreateObject();
    if (!gpu)
        cJSON_AddItemReferenceToObject(record, DOCUMENT(summary), json_get(document, DOCUMENT(summary)));
    cJSON_ArrayForEach (item, gpu)
        if (!cJSON_GetObjectItemCaseSensitive(row, item->string))
            cJSON_AddItemReferenceToObject(record, item->string, item);
    while (record->child)
        json_append(row, cJSON_DetachItemViaPointer(record, record->child));
    json_print(row, JSON_COMPACT, out);
    buffer_add(out, "\n");
    cJSON_Delete(record);
    cJSON_Delete(row);
}

static void render_ndjson(const cJSON *document, enum json_layout layout, struct buffer *out)
{
    (void)layout;
    const cJSON *gpu;
    cJSON_ArrayForEach (gpu, json_get(document, DOCUMENT(gpus)))
        ndjson_row(document, gpu, out);
}

const struct format ndjson_format = {"ndjson", "application/x-ndjson", render_ndjson};
