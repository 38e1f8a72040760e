/* Finding private values by the document's shape, and replacing them. */
#include "document/redact.h"
#include "base/set.h"
#include "base/text.h"
#include "document/document.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

/* A shorter one, such as a label "1", would be found inside other words. */
#define SHORTEST_IN_PROSE 4
#define IDENTIFIER_CHARACTERS "0123456789abcdefABCDEF-:"

struct stand_in {
    const char *text;
    size_t length;
    char *name;
    bool is_sought; /* elsewhere too. A folder called "build" must not take that word from the messages */
};

/* A tree of them, by their text in any letter case. */
struct stand_ins {
    void *tree;
    size_t count;
    size_t longest;
};

static int compare_stand_ins(const void *left, const void *right)
{
    const struct stand_in *a = left;
    const struct stand_in *b = right;
    return a->length != b->length ? (a->length < b->length ? -1 : 1)
                                  : strncasecmp(a->text, b->text, a->length);
}

static void free_stand_in(void *item)
{
    struct stand_in *stand_in = item;
    free((char *)stand_in->text);
    free(stand_in->name);
    free(stand_in);
}

static struct stand_in *look_up(const struct stand_ins *stand_ins, const char *text, size_t length)
{
    struct stand_in **place =
        tfind(&(struct stand_in){.text = text, .length = length}, &stand_ins->tree, compare_stand_ins);
    return place ? *place : NULL;
}

/* Sources spell one UUID with and without a prefix. */
static size_t prefix_length(const char *text)
{
    return text_starts(text, "GPU-") || text_starts(text, "MIG-") ? strlen("GPU-") : 0;
}

static bool is_identifier(const char *text)
{
    enum {
        SHORTEST = 10
    };
    return strlen(text) >= SHORTEST && !text[strspn(text, IDENTIFIER_CHARACTERS)];
}

/* An identifier keeps its form, with zeros and then the count for its digits. Anything else gets a plain
 * name. */
static char *make_stand_in(const char *text, size_t number)
{
    if (!is_identifier(text))
        return format_text("redacted-%zu", number);
    char *stand_in = copy_text(text);
    for (size_t at = strlen(text); at--;) {
        if (!isxdigit((unsigned char)text[at]))
            continue;
        stand_in[at] = (char)('0' + number % 10);
        number /= 10;
    }
    /* A decimal id must not start with a zero. */
    if (!text[strspn(text, "0123456789")])
        stand_in[0] = '1';
    return stand_in;
}

static void set_text(cJSON *value, char *text)
{
    cJSON_free(value->valuestring);
    value->valuestring = text;
}

static const char *name_for(struct stand_ins *stand_ins, const char *text, bool is_sought)
{
    struct stand_in *stand_in = look_up(stand_ins, text, strlen(text));
    if (!stand_in) {
        stand_in = allocate(1, sizeof *stand_in);
        *stand_in =
            (struct stand_in){copy_text(text), strlen(text), make_stand_in(text, ++stand_ins->count), false};
        set_add(&stand_ins->tree, stand_in, compare_stand_ins);
        stand_ins->longest = stand_in->length > stand_ins->longest ? stand_in->length : stand_ins->longest;
    }
    stand_in->is_sought |= is_sought;
    return stand_in->name;
}

static void replace_whole(cJSON *value, struct stand_ins *stand_ins)
{
    size_t prefix = prefix_length(value->valuestring);
    const char *text = value->valuestring + prefix;
    if (!text_is_placeholder(text))
        set_text(value,
                 format_text("%.*s%s", (int)prefix, value->valuestring, name_for(stand_ins, text, true)));
}

/* The parts of a path that tell how a driver was installed, and nothing of who did it. */
static bool is_public(const char *part, bool is_last)
{
    static const char usual[] =
        ". .. OpenCL amdgpu bin compat cuda driver etc home host intel lib lib32 lib64 local "
        "nvidia opengl-driver opt rocm run share stubs targets tmp usr var vendors wsl "
        "aarch64-linux-gnu x86_64-linux-gnu";
    if (!*part || text_starts(part, "redacted-") || (!strchr(part, ' ') && text_has_word(usual, part)))
        return true;
    if (text_starts(part, "cuda-") || text_starts(part, "rocm-"))
        return !part[strlen("cuda-") + strspn(part + strlen("cuda-"), "0123456789.")];
    return is_last && (strstr(part, ".so") || strstr(part, ".icd"));
}

static void add_path(struct buffer *out, const char *path, size_t length, struct stand_ins *stand_ins)
{
    bool is_of_kernel = text_starts(path, "/sys/") || text_starts(path, "/proc/") ||
                        (text_starts(path, "/dev/") && !text_starts(path, "/dev/shm/"));
    char *copy = format_text("%.*s", (int)length, path);
    for (char *rest = copy, *part; (part = strsep(&rest, "/"));) {
        /* In a message, only the search for its text finds the end of a folder that has a space. */
        buffer_add(out, is_of_kernel || is_public(part, !rest)
                            ? part
                            : name_for(stand_ins, part, strchr(part, ' ')));
        buffer_add(out, rest ? "/" : "");
    }
    free(copy);
}

static void replace_library(cJSON *value, struct stand_ins *stand_ins)
{
    struct buffer path = {0};
    add_path(&path, value->valuestring, strlen(value->valuestring), stand_ins);
    set_text(value, buffer_take(&path));
}

static void replace_in_paths(cJSON *value, struct stand_ins *stand_ins)
{
    static const char around[] = " \t\n'\"`()[]:;,=";
    struct buffer text = {0};
    for (const char *at = value->valuestring; *at;) {
        size_t length = strcspn(at, around);
        length -= length > 1 && at[length - 1] == '.';
        if (*at == '/' || text_starts(at, "./") || text_starts(at, "../"))
            add_path(&text, at, length, stand_ins);
        else
            buffer_append(&text, at, length += !length);
        at += length;
    }
    set_text(value, buffer_take(&text));
}

static void replace_alone(cJSON *value, struct stand_ins *stand_ins)
{
    if (cJSON_IsString(value))
        set_text(value, copy_text(name_for(stand_ins, value->valuestring, false)));
}

/* A baseline is the site's own text, and may name other nodes. Its messages quote it, so they are made anew.
 */
static void replace_baseline(cJSON *document, struct stand_ins *stand_ins)
{
    cJSON *item;
    cJSON_ArrayForEach (item, json_get(document, DOCUMENT(summary.baseline_profiles)))
        replace_alone(item, stand_ins);
    cJSON_ArrayForEach (item, json_get(document, DOCUMENT(findings))) {
        replace_alone(json_get(item, FINDING(profile)), stand_ins);
        replace_alone(json_get(item, FINDING(expected)), stand_ins);
        const char *path = json_text(item, FINDING(path));
        const char *actual = json_text(item, FINDING(actual));
        if (path && json_get(item, FINDING(expected)))
            json_set(item, FINDING(message),
                     json_take_string(format_text("The rule on %s %s%s.", path,
                                                  actual ? "does not allow " : "could not be checked",
                                                  actual ? actual : "")));
        else if (text_equal(json_text(item, FINDING(code)), "baseline_unverified"))
            json_set(item, FINDING(message),
                     json_string("The baseline, or a profile of it, was not checked."));
    }
}

static void replace_private(const struct shape *shape, cJSON *value, bool is_private,
                            struct stand_ins *stand_ins)
{
    if (is_private && cJSON_IsString(value))
        replace_whole(value, stand_ins);
    else if (cJSON_IsString(value) && text_equal(value->string, GROUP(library)))
        replace_library(value, stand_ins);
    for (cJSON *item = value->child, *next; item; item = next) {
        next = item->next;
        const struct field *field = shape->kind == SHAPE_OBJECT ? shape_find(shape, item->string) : NULL;
        if (shape->kind == SHAPE_OBJECT && !field)
            cJSON_Delete(cJSON_DetachItemViaPointer(value, item));
        else
            replace_private(field ? field->shape : shape->item, item,
                            is_private || (field && field->is_private), stand_ins);
    }
}

/* The longest private text that starts here, as a whole word; or NULL. */
static const struct stand_in *find_at(const char *text, const struct stand_ins *stand_ins, bool is_message,
                                      size_t shortest)
{
    const struct stand_in *found = NULL;
    for (size_t length = 1; length <= stand_ins->longest && text[length - 1]; length++) {
        if (!is_message && !strchr(IDENTIFIER_CHARACTERS, text[length - 1]))
            break;
        const struct stand_in *stand_in = length < shortest || isalnum((unsigned char)text[length])
                                              ? NULL
                                              : look_up(stand_ins, text, length);
        if (stand_in && stand_in->is_sought && (is_message || is_identifier(stand_in->text)))
            found = stand_in;
    }
    return found;
}

/* udev names an interface after its MAC, as in enx02fc00000001, and an RDMA device after its GUID. */
static void replace_in_names(cJSON *value, struct stand_ins *stand_ins)
{
    enum {
        MAC_DIGITS = 12,
        GUID_DIGITS = 16
    };
    for (char *at = value->valuestring; (at = strchr(at, 'x'));) {
        bool follows_letter = at > value->valuestring && islower((unsigned char)at[-1]);
        size_t count = strspn(++at, "0123456789abcdef");
        if (!follows_letter || (count != MAC_DIGITS && count != GUID_DIGITS))
            continue;
        struct buffer spelt = {0};
        for (size_t i = 0; i < count; i++)
            buffer_format(&spelt, "%s%c", i && i % (count == MAC_DIGITS ? 2 : 4) == 0 ? ":" : "", at[i]);
        cJSON *address = json_take_string(buffer_take(&spelt));
        replace_whole(address, stand_ins);
        for (const char *digit = address->valuestring; *digit; digit++)
            if (*digit != ':')
                *at++ = *digit;
        cJSON_Delete(address);
    }
}

/* A driver may repeat an identifier under any key. Names are looked for only in messages, because a node that
 * is called "nvidia" must not rename its driver. */
static void replace_repeats(cJSON *value, struct stand_ins *stand_ins, size_t shortest)
{
    const char *path = cJSON_IsObject(value) ? json_text(value, FINDING(path)) : NULL;
    bool quotes_name = text_starts(path, DOCUMENT(labels)) || text_equal(path, DOCUMENT(host.id)) ||
                       text_equal(path, DOCUMENT(host.hostname));
    for (cJSON *item = value->child; item; item = item->next)
        replace_repeats(item, stand_ins, quotes_name ? 1 : SHORTEST_IN_PROSE);
    if (!cJSON_IsString(value))
        return;
    replace_in_names(value, stand_ins);
    bool is_message =
        (text_equal(value->string, FINDING(message)) || text_equal(value->string, FINDING(actual)) ||
         text_equal(value->string, GROUP(library)));
    struct buffer text = {0};
    for (const char *at = value->valuestring; *at;) {
        const struct stand_in *pair = at > value->valuestring && isalnum((unsigned char)at[-1])
                                          ? NULL
                                          : find_at(at, stand_ins, is_message, shortest);
        buffer_append(&text, pair ? pair->name : at, pair ? strlen(pair->name) : 1);
        at += pair ? pair->length : 1;
    }
    set_text(value, buffer_take(&text));
    if (strchr(value->valuestring, '/'))
        replace_in_paths(value, stand_ins);
}

void redact(cJSON *document)
{
    struct stand_ins stand_ins = {0};
    replace_private(document_shape(), document, false, &stand_ins);
    replace_baseline(document, &stand_ins);
    replace_repeats(document, &stand_ins, SHORTEST_IN_PROSE);
    tdestroy(stand_ins.tree, free_stand_in);
}
