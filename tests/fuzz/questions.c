/* libFuzzer target: each line as the value of --where, --group-by and --columns. What is accepted is asked of
 * a node. */
#include "fleet/questions.h"

#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* Apostrophes stand for quotes. */
static const char node[] =
    "{'schema_version': '1.1.0', 'complete': true, 'collected_at': '2026-01-01T00:00:00Z',"
    "'host': {'id': 'a', 'gpudirect_modules': ['gdrdrv']}, 'labels': {'rack': 'b,12', 'a.b/c': '=d'},"
    "'gpus': [{'id': '0000:18:00.0', 'kind': 'discrete', 'state': 'ready', 'seen_by': ['pci', 'nvml'],"
    "'model': 'H100', 'memory_bytes': 85520809984, 'driver': {'version': '570.86.15'}, 'partitions': [],"
    "'settings': {'ecc': true}, 'links': [{'kind': 'nvlink', 'index': 0, 'active': true}]},"
    "{'id': '0000:2a:00.0', 'kind': 'discrete', 'state': 'lost', 'seen_by': [],"
    "'partitions': [], 'links': []}],"
    "'nics': [{'id': '0000:19:00.0', 'interfaces': [], 'ports': [{'index': 1, 'rate_mbps': 400000}]}],"
    "'findings': [{'code': 'gpu_lost', 'severity': 'error', 'gpu_id': '0000:2a:00.0', 'message': ''}],"
    "'sources': {'pci': {'status': 'ok', 'errors': []}, 'nvml': {'status': 'ok', 'errors': [],"
    "'devices': [{'gpu_id': '0000:18:00.0', 'attributes': {'core_count': 16896}}]}}}";

static cJSON *make_document(void)
{
    struct error error;
    char *text = copy_text(node);
    for (char *at = text; (at = strchr(at, '\''));)
        *at = '"';
    cJSON *document = json_parse(text, strlen(text), &error);
    free(text);
    return document;
}

static void ask(const struct fleet_questions *questions, const cJSON *document, const cJSON *gpu)
{
    questions_are_raw(questions);
    questions_accept(questions, document, gpu);
    questions_accept_model(questions, json_text(gpu, GPU(model)));
    for (size_t i = 0; i < questions->groups.count; i++)
        free(selector_read(&questions->groups.items[i], document, gpu));
    if (!gpu || !questions->columns.count)
        return;
    struct buffer row = {0};
    questions_write_row(questions, document, gpu, &row);
    if (strchr(row.data, '\n') != row.data + row.length - 1)
        abort();
    buffer_free(&row);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static bool (*const readers[])(struct fleet_questions *, const char *, struct error *) = {
        questions_add_condition, questions_set_groups, questions_set_columns};
    cJSON *document = make_document();
    char *text = format_text("%.*s", (int)size, size ? (const char *)data : "");
    for (char *rest = text, *line; (line = strsep(&rest, "\n"));) {
        for (size_t i = 0; i < COUNT(readers); i++) {
            struct fleet_questions questions = {0};
            struct error error;
            if (readers[i](&questions, line, &error)) {
                ask(&questions, document, NULL);
                for (const cJSON *gpu = json_get(document, DOCUMENT(gpus))->child; gpu; gpu = gpu->next)
                    ask(&questions, document, gpu);
            }
            questions_free(&questions);
        }
    }
    free(text);
    cJSON_Delete(document);
    return 0;
}
