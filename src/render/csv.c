/* One row of CSV for each GPU. */
#include "base/text.h"
#include "baseline/baseline.h"
#include "document/evidence.h"
#include "render/format.h"
#include "render/rows.h"

#include <stdlib.h>
#include <string.h>

static bool starts_formula(const char *text)
{
    /* East Asian spreadsheets take the full-width signs too. */
    static const char *const signs[] = {"=", "+", "-", "@", "\uFF1D", "\uFF0B", "\uFF0D", "\uFF20"};
    text += strspn(text, " \"");
    for (size_t i = 0; i < COUNT(signs); i++)
        if (text_starts(text, signs[i]))
            return true;
    return false;
}

/* Where the list separator is a semicolon, a spreadsheet starts a cell after each, in quotes or not. */
void csv_add_text(struct buffer *out, const char *value)
{
    char *text = text_printable(value);
    const char *quote = strpbrk(text, ",;\"") ? "\"" : "";
    buffer_add(out, quote);
    for (const char *at = text; *at; at++) {
        if ((at == text || at[-1] == ';') && starts_formula(at))
            buffer_add(out, "'");
        buffer_append(out, *at == '"' ? "\"\"" : at, *at == '"' ? 2 : 1);
    }
    buffer_add(out, quote);
    free(text);
}

/* Findings give their codes, any other list its length, and an object its JSON. */
void csv_add_cell(struct buffer *out, const struct key_path *column, const cJSON *document, const cJSON *gpu)
{
    const cJSON *value =
        column->owner == OF_GPU
            ? (gpu && !document_is_nic(gpu) ? evidence_get(document, gpu, column->path) : NULL)
            : json_get(document, column->path);
    if (column->owner == OF_GPU && !document_is_nic(gpu) && !cJSON_IsArray(json_get(gpu, column->path)))
        value = document_recall(gpu, column->path);
    struct buffer text = {0};
    if (text_equal(column->path, DOCUMENT(findings))) {
        cJSON_ArrayForEach (value, json_get(document, DOCUMENT(findings)))
            if (row_has_finding(gpu, value) &&
                !(finding_is_of_baseline(value) &&
                  text_has_word(buffer_text(&text), json_text(value, FINDING(code)))))
                buffer_format(&text, "%s%s", text.length ? " " : "", json_text(value, FINDING(code)));
    } else if (value && json_is_integer(value)) {
        buffer_add(out, value->valuestring);
    } else if (cJSON_IsArray(value)) {
        buffer_format(out, "%d", cJSON_GetArraySize(value));
    } else if (json_text(value, "")) {
        buffer_add(&text, json_text(value, ""));
    } else if (value) {
        json_print(value, JSON_COMPACT, &text);
    }
    csv_add_text(out, buffer_text(&text));
    buffer_free(&text);
}

void csv_heading(struct buffer *out)
{
    for (const struct key_path *column = keys_for(USE_CSV); column->path; column++)
        buffer_format(out, "%s%c", column->key->uses[USE_CSV].name, column[1].path ? ',' : '\n');
}

void csv_row(const cJSON *document, const cJSON *gpu, struct buffer *out)
{
    for (const struct key_path *column = keys_for(USE_CSV); column->path; column++) {
        csv_add_cell(out, column, document, gpu);
        buffer_add(out, column[1].path ? "," : "\n");
    }
}

static void render_csv(const cJSON *document, enum json_layout layout, struct buffer *out)
{
    (void)layout;
    csv_heading(out);
    const cJSON *gpu;
    cJSON_ArrayForEach (gpu, json_get(document, DOCUMENT(gpus)))
        csv_row(document, gpu, out);
}

const struct format csv_format = {"csv", "text/csv; charset=utf-8", render_csv};
