/* The JSON Schema of a baseline, for editors. It knows the paths and the words; gpuinv itself checks the
 * rest. */
#include "base/text.h"
#include "baseline/baseline.h"

#include <stdlib.h>
#include <string.h>

/* Apostrophes stand for quotes. */
static const char frame[] =
    "{'$schema': 'http://json-schema.org/draft-07/schema#', '$id': 'urn:gpuinv:baseline:1',"
    "'title': 'gpuinv baseline 1', 'type': 'object', 'required': ['baseline', 'profiles'],"
    "'additionalProperties': false, 'properties': {'baseline': {'const': 1},"
    "'profiles': {'type': 'array', 'minItems': 1, 'items': {'type': 'object',"
    "'required': ['name', 'expect'], 'additionalProperties': false, 'properties': {"
    "'name': {'$ref': '#/definitions/value'}, 'match': {'$ref': '#/definitions/rules'},"
    "'expect': {'$ref': '#/definitions/rules'}}}}},"
    "'definitions': {'value': {'type': ['string', 'number', 'boolean']},"
    "'values': {'type': 'array', 'items': {'$ref': '#/definitions/value'}},"
    "'tests': {'type': 'object', 'minProperties': 1, 'additionalProperties': false, 'properties': {"
    "'one_of': {'$ref': '#/definitions/values'},"
    "'not': {'anyOf': [{'$ref': '#/definitions/value'}, {'$ref': '#/definitions/values'}]},"
    "'min': {'$ref': '#/definitions/value'}, 'max': {'$ref': '#/definitions/value'},"
    "'count': {'anyOf': [{'type': 'integer', 'minimum': 0}, {'$ref': '#/definitions/tests'}]},"
    "'where': {'anyOf': [{'$ref': '#/definitions/value'}, {'$ref': '#/definitions/inner_rules'}]},"
    "'expect': {'$ref': '#/definitions/inner_rules'},"
    "'same': {'const': true}, 'severity': {'enum': ['error', 'warning']}}},"
    "'rule': {'anyOf': [{'$ref': '#/definitions/value'}, {'$ref': '#/definitions/values'},"
    "{'$ref': '#/definitions/tests'}, {'type': 'array', 'items': {'$ref': '#/definitions/tests'}}]},"
    "'inner_rules': {'type': 'object', 'additionalProperties': {'$ref': '#/definitions/rule'}},"
    "'rules': {'type': 'object', 'additionalProperties': false, 'patternProperties': {"
    "'^(labels|sources|gpus[.]firmware|gpus[.]attributes)[.].': {'$ref': '#/definitions/rule'}}, "
    "'properties': {}}}}";

static void add_paths(const struct shape *object, const char *parent, cJSON *properties)
{
    for (size_t row = 0; row < object->row_count; row++) {
        const struct field *field = shape_field(object, row);
        const struct shape *item = field->shape->kind == SHAPE_ARRAY ? field->shape->item : field->shape;
        char *path = format_text("%s%s%s", parent, *parent ? "." : "", field->key);
        if (field->shape->kind != SHAPE_OBJECT && field->shape->kind != SHAPE_MAP) {
            cJSON *property = cJSON_AddObjectToObject(properties, path);
            json_set(property, "description", json_string(field->meaning));
            json_set(property, "$ref", json_string("#/definitions/rule"));
        }
        if (item->kind == SHAPE_OBJECT && !text_equal(path, DOCUMENT(sources)))
            add_paths(item, path, properties);
        free(path);
    }
}

cJSON *baseline_schema(void)
{
    char *text = copy_text(frame);
    for (char *at = text; (at = strchr(at, '\''));)
        *at = '"';
    struct error unused;
    cJSON *schema = json_parse(text, strlen(text), &unused);
    free(text);
    add_paths(document_shape(), "", json_get(schema, "definitions.rules.properties"));
    return schema;
}
