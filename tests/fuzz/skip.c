/* libFuzzer target: the quick ways through JSON against the plain ones. */
#include "base/json/skip.h"
#include "base/json/parse.h"
#include "base/json/scan.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void require(bool holds)
{
    if (!holds)
        abort();
}

/* The parser scans as the skipper does, so the scans are held against a loop over bytes. */
static void check_scans(const char *start, const char *end)
{
    const char *no_space = end;
    const char *not_plain = end;
    for (const char *at = end; at > start;) {
        uint8_t byte = (uint8_t)at[-1];
        at--;
        no_space = byte != ' ' ? at : no_space;
        not_plain = byte < ' ' || byte > 0x7F || byte == '"' || byte == '\\' ? at : not_plain;
        require(scan_spaces(at, end) == no_space && scan_plain(at, end) == not_plain);
    }
}

static bool leave_all_out(const cJSON *const *parents, size_t depth, const char *key)
{
    (void)parents;
    (void)depth;
    (void)key;
    return true;
}

static bool parse(struct json_cursor *cursor, struct error *error)
{
    cJSON *value = json_parse_next(cursor, error);
    bool is_valid = value != NULL;
    cJSON_Delete(value);
    return is_valid;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const char *start = size ? (const char *)data : "";
    struct json_cursor plain = {.at = start, .end = start + size, .line = 1};
    struct json_cursor quick = plain;
    struct error plain_error;
    struct error quick_error;
    check_scans(start, plain.end);
    bool is_valid = parse(&plain, &plain_error);
    /* Repeated keys are no matter of syntax, and only the plain parser sees them. */
    if (!is_valid && strstr(plain_error.message, "is repeated"))
        return 0;
    size_t line = 1;
    const char *end = json_skip_value(start, plain.end, JSON_DEPTH_LIMIT, &line);
    require(end ? is_valid && end == plain.at && line == plain.line : line == 1);
    quick.leave_out = leave_all_out;
    require(parse(&quick, &quick_error) == is_valid && quick.at == plain.at && quick.line == plain.line &&
            quick.ran_out == plain.ran_out);
    require(is_valid || strcmp(quick_error.message, plain_error.message) == 0);
    return 0;
}
