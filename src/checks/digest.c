/* Hashing what the fingerprint may not hold. */
#include "checks/digest.h"
#include "base/hash.h"
#include "base/text.h"
#include "checks/checks.h"
#include "document/document.h"

#include <stdlib.h>

#define GIBIBYTE_BITS 30

static void add_facts(struct buffer *facts, const struct shape *shape, const cJSON *value, bool is_new)
{
    if (shape->kind == SHAPE_ARRAY) {
        for (const cJSON *item = value->child; item; item = item->next) {
            add_facts(facts, shape->item, item, is_new);
            buffer_add(facts, ",");
        }
    } else if (shape->kind == SHAPE_OBJECT) {
        for (const struct key *key = shape->rows; key < (const struct key *)shape->rows + shape->row_count;
             key++) {
            const cJSON *item = json_get(value, key->field.key);
            size_t start = facts->length;
            if (item && !key->field.is_volatile && !(key->traits & (NEEDS_ROOT | HASHED_APART))) {
                if (key->traits & IS_ROUGH)
                    buffer_add(facts, text_from_unsigned(json_count(item, "") >> GIBIBYTE_BITS).text);
                else
                    add_facts(facts, key->field.shape, item, is_new || key->since);
            }
            if (facts->length > start)
                buffer_format(facts, "=%s\n", key->field.key);
        }
    } else if (is_new) {
        json_print(value, JSON_COMPACT, facts);
    }
}

void digest_set(cJSON *document)
{
    struct buffer facts = {0};
    buffer_add(&facts, json_text(document, DOCUMENT(fingerprint)));
    add_facts(&facts, document_shape(), document, false);
    const cJSON *finding;
    cJSON_ArrayForEach (finding, json_get(document, DOCUMENT(findings))) {
        const char *code = json_text(finding, FINDING(code));
        if (!checks_depend_on_load(finding) || finding_fails(finding))
            buffer_format(&facts, "%s %s %d%s\n", code,
                          finding_subject(finding) ? finding_subject(finding) : "", finding_fails(finding),
                          json_get(finding, FINDING(path)) ? json_text(finding, FINDING(path)) : "");
    }
    char *hash = hash_hex(facts.data, facts.length);
    json_set(document, DOCUMENT(digest), json_take_string(format_text("sha256:%s", hash)));
    free(hash);
    buffer_free(&facts);
}
