/* Parsing, and saying where a mistake is. */
#include "document/read/settings_file.h"

#include "base/text.h"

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
static size_t explain_syntax(const yaml_parser_t *parser, const char *text, struct error *error)
{
    if (parser->error == YAML_READER_ERROR && !read_yaml_is_overloaded(parser)) {
        size_t line = 1;
        for (size_t i = 0; i < parser->problem_offset && text[i]; i++)
            line += text[i] == '\n';
        fail(error, "%s; save the file as plain UTF-8 text", parser->problem);
        return line;
    }
    if (read_yaml_is_overloaded(parser) ||
        (parser->error != YAML_SCANNER_ERROR && parser->error != YAML_PARSER_ERROR))
        return 0;
    /* An open quote or a key without a colon is noticed only lines later; a tab, where the scanner stands. */
    bool is_late = parser->error == YAML_SCANNER_ERROR && parser->context && *parser->buffer.pointer != '\t';
    fail(error,
         "not YAML: %s; indent with spaces, and quote a value that starts with *, @ or { or holds ': '",
         parser->problem);
    return 1 + (is_late ? parser->context_mark : parser->problem_mark).line;
}

bool settings_file_parse(const char *name, const char *text, size_t length, settings_reader *read,
                         void *context, struct error *error)
{
    struct source_text source = {.at = text, .end = text + length};
    read_yaml_start(&source.parser);
    yaml_parser_set_input(&source.parser, feed, &source);
    size_t line = 0;
    bool valid = true;
    for (bool has_more = true; valid && has_more;) {
        cJSON *tree;
        valid = read_yaml_as_text(&source.parser, &tree, error);
        line = valid ? 0 : explain_syntax(&source.parser, text, error);
        has_more = tree != NULL;
        valid = valid && (!tree || read(tree, &line, context, error));
        cJSON_Delete(tree);
    }
    yaml_parser_delete(&source.parser);
    uint32_t unusual = valid || !line ? 0 : text_find_unusual_on_line(text, length, line);
    if (unusual)
        fail(error, "%s; the line has U+%04X, which is not ASCII", error->message, unusual);
    return valid || fail(error, "%s%s%s: %s", name, line ? ":" : "",
                         line ? text_from_unsigned(line).text : "", error->message);
}
