/* From a baseline's file to its YAML tree, within limits. */
#include "base/text.h"
#include "checks/baseline/baseline.h"
#include "checks/baseline/profiles.h"
#include "document/read/input.h"
#include "document/read/reader.h"
#include "document/read/yaml.h"

#include <stdlib.h>
#include <string.h>

#define SIZE_MEBIBYTES 1

struct source_text {
    yaml_parser_t parser;
    const char *at;
    const char *end;
};

static int feed(void *data, unsigned char *bytes, size_t size, size_t *count)
{
    struct source_text *text = data;
    *count = size < (size_t)(text->end - text->at) ? size : (size_t)(text->end - text->at);
    memcpy(bytes, text->at, *count);
    text->at += *count;
    return !read_yaml_is_overloaded(&text->parser);
}

/* Returns the line of a mistake in the syntax, or 0. */
static size_t explain_syntax(const yaml_parser_t *parser, struct error *error)
{
    if (read_yaml_is_overloaded(parser) ||
        (parser->error != YAML_SCANNER_ERROR && parser->error != YAML_PARSER_ERROR))
        return 0;
    /* An open quote or a key without a colon is noticed only lines later; a tab, where the scanner stands. */
    bool is_late = parser->error == YAML_SCANNER_ERROR && parser->context && *parser->buffer.pointer != '\t';
    fail(error, "not YAML: %s; indent with spaces, and quote a value that starts with * or holds ': '",
         parser->problem);
    return 1 + (is_late ? parser->context_mark : parser->problem_mark).line;
}

bool baseline_parse(struct baseline *baseline, const char *name, const char *text, size_t length,
                    struct error *error)
{
    struct source_text source = {.at = text, .end = text + length};
    read_yaml_start(&source.parser);
    yaml_parser_set_input(&source.parser, feed, &source);
    cJSON *tree = NULL;
    cJSON *second = NULL;
    size_t line = 0;
    bool valid = read_yaml_as_text(&source.parser, &tree, error) &&
                 (!tree || read_yaml_as_text(&source.parser, &second, error));
    if (!valid) {
        line = explain_syntax(&source.parser, error);
    } else if (!tree) {
        valid = fail(error, "it is empty; gpuinv baseline writes one to start from");
    } else if (second) {
        line = yaml_line(second);
        valid = fail(error, "a second YAML document starts here; put all profiles in one list");
    } else {
        valid = profiles_read(baseline, tree, &line, error);
    }
    uint32_t unusual = valid || !line ? 0 : text_find_unusual_on_line(text, length, line);
    if (unusual)
        fail(error, "%s; the line has U+%04X, which is not ASCII", error->message, unusual);
    if (!valid)
        fail(error, "%s%s%s: %s", name, line ? ":" : "", line ? text_from_unsigned(line).text : "",
             error->message);
    cJSON_Delete(tree);
    cJSON_Delete(second);
    yaml_parser_delete(&source.parser);
    return valid;
}

bool baseline_load(struct baseline *baseline, const char *path, struct error *error)
{
    struct buffer text = {0};
    bool valid = input_read_all(path, SIZE_MEBIBYTES, &text, error)
                     ? baseline_parse(baseline, read_name(path), buffer_text(&text), text.length, error)
                     : fail(error, "cannot read the baseline %s: %s", read_name(path), error->message);
    buffer_free(&text);
    return valid;
}

void baseline_free(struct baseline *baseline)
{
    for (size_t i = 0; i < baseline->count; i++) {
        free(baseline->profiles[i].name);
        rules_free(&baseline->profiles[i].match);
        rules_free(&baseline->profiles[i].expect);
    }
    free(baseline->profiles);
    free(baseline->problem);
    *baseline = (struct baseline){0};
}
