/* YAML documents as value trees. */
#ifndef GPUINV_DOCUMENT_READ_YAML_H
#define GPUINV_DOCUMENT_READ_YAML_H

#include "base/json/json.h"

#include <yaml.h>

/* Prepares a parser for UTF-8. The caller gives it its input, and deletes it. */
void read_yaml_start(yaml_parser_t *parser);
/* Whether YAML would take the start of the text for one scalar, as it does most prose, logs and CSV. */
bool read_yaml_is_bare_text(const char *text, size_t length);
/* A parser's read handler must fail once this is true: libyaml 0.2.5 compares each %TAG directive with all
 * before it, and gives no event until it has seen the last. */
bool read_yaml_is_overloaded(const yaml_parser_t *parser);
/* The stream's next document, which the caller owns, or NULL in *tree at the stream's end. Empty documents
 * are passed over. False with the cause; the parser is then of no more use.
 *
 * YAML 1.1 and 1.2 writers disagree on what needs quotes (1e04, no, 0000:17:00.0), so a scalar without them
 * is a string wherever a gpuinv document, at any depth, has one. */
bool read_yaml(yaml_parser_t *parser, cJSON **tree, struct error *error);

/* The same, but every scalar is a string, and every value knows its line. */
bool read_yaml_as_text(yaml_parser_t *parser, cJSON **tree, struct error *error);
/* How a value was written. */
enum yaml_style {
    STYLE_UNQUOTED = 1 << 0, /* so its type depends on where it turns out to stand */
    STYLE_JOINED = 1 << 1,   /* from several lines without quotes */
    STYLE_BRACES = 1 << 2,
    STYLE_QUOTED_KEY = 1 << 3,
};

/* For such a tree. A member's line is that of its key. */
size_t yaml_line(const cJSON *value);
bool yaml_is_unquoted(const cJSON *value);
bool yaml_has_style(const cJSON *value, enum yaml_style style);

#endif
