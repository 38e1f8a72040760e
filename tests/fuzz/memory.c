/* The input's first part is memory.json, and each further one a document. A memory that is accepted must go
 * on through them, stay readable, and leave each document valid. */
#include "past/memory.h"

#include "checks/checks.h"
#include "document/read/check.h"
#include "fuzz/support/answers.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static cJSON *parse_part(const uint8_t **data, size_t *size)
{
    struct error error;
    const char *part;
    size_t length = take_part(data, size, &part);
    return json_parse(part, length, &error);
}

/* Frees the value, and aborts unless what it would be read back as passes. */
static cJSON *reread(cJSON *value, bool (*check)(const cJSON *, struct error *))
{
    struct error error;
    struct buffer text = {0};
    json_print(value, JSON_COMPACT, &text);
    cJSON *again = json_parse(text.data, text.length, &error);
    if (!again || !check(again, &error))
        abort();
    buffer_free(&text);
    cJSON_Delete(value);
    return again;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct error error;
    cJSON *memory = parse_part(&data, &size);
    if (!memory || !memory_check(memory, &error)) {
        cJSON_Delete(memory);
        memory = cJSON_CreateObject();
    }
    while (size) {
        cJSON *document = parse_part(&data, &size);
        if (document && read_check(document, &error)) {
            memory_fold(memory, document);
            json_set(document, DOCUMENT(findings), checks_run(document));
            document = reread(document, read_check);
            memory = reread(memory, memory_check);
        }
        cJSON_Delete(document);
    }
    memory_forget(memory, "0000:18:00.0", 0);
    cJSON_Delete(reread(memory, memory_check));
    return 0;
}
