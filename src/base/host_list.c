/* Folding names into ranges. */
#include "base/host_list.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* Which of a name's numbers counts up is not known (r1n07, gpu07-ib0, gpu07.dc1), so the last few are tried.
 */
#define NUMBERS_TRIED 4

struct name {
    const char *text;
    size_t start;  /* of the number */
    size_t digits; /* 0 for none */
    unsigned long long number;
};

static struct name split(const char *text, size_t from_end)
{
    struct name name = {.text = text, .start = strlen(text)};
    size_t at = name.start;
    for (size_t passed = 0; passed <= from_end; passed++) {
        while (at && !isdigit((unsigned char)text[at - 1]))
            at--;
        size_t end = at;
        while (at && isdigit((unsigned char)text[at - 1]))
            at--;
        if (end > at && end - at <= HOST_LIST_LONGEST_NUMBER)
            name = (struct name){text, at, end - at, strtoull(text + at, NULL, 10)};
    }
    return name;
}

static const char *suffix_of(const struct name *name)
{
    return name->text + name->start + name->digits;
}

static int compare_sizes(unsigned long long a, unsigned long long b)
{
    return (a > b) - (a < b);
}

static int compare_patterns(const struct name *a, const struct name *b)
{
    int order = strncmp(a->text, b->text, a->start < b->start ? a->start : b->start);
    if (!order)
        order = compare_sizes(a->start, b->start);
    if (!order)
        order = compare_sizes(a->digits != 0, b->digits != 0);
    return order ? order : strcmp(suffix_of(a), suffix_of(b));
}

static int compare_names(const void *left, const void *right)
{
    const struct name *a = left;
    const struct name *b = right;
    int order = compare_patterns(a, b);
    if (!order)
        order = compare_sizes(a->digits, b->digits);
    return order ? order : compare_sizes(a->number, b->number);
}

/* 10 follows both 9 and 09, but 010 follows only 009. */
static bool follows(const struct name *next, const struct name *name)
{
    return next->number == name->number + 1 &&
           (next->digits == name->digits || next->text[next->start] != '0');
}

static void add_number(struct buffer *out, const char *before, const struct name *name)
{
    buffer_add(out, before);
    buffer_append(out, name->text + name->start, name->digits);
}

/* The names are of one pattern, and may repeat. */
static void add_ranges(struct buffer *out, const struct name *names, size_t count)
{
    if (compare_names(names, names + count - 1) == 0) {
        buffer_add(out, names->text);
        return;
    }
    buffer_append(out, names->text, names->start);
    for (size_t first = 0, last = 0; first < count; first = ++last) {
        while (last + 1 < count &&
               (follows(&names[last + 1], &names[last]) || !compare_names(&names[last + 1], &names[last])))
            last++;
        add_number(out, first ? "," : "[", &names[first]);
        if (names[last].number != names[first].number)
            add_number(out, "-", &names[last]);
    }
    buffer_format(out, "]%s", suffix_of(names));
}

static char *fold(const cJSON *items, const char *path, size_t from_end)
{
    struct name *names = allocate((size_t)cJSON_GetArraySize(items), sizeof *names);
    size_t count = 0;
    const cJSON *item;
    cJSON_ArrayForEach (item, items)
        names[count++] = split(json_text(item, path), from_end);
    qsort(names, count, sizeof *names, compare_names);
    struct buffer out = {0};
    for (size_t start = 0, end = 0; start < count; start = end) {
        while (end < count && compare_patterns(&names[start], &names[end]) == 0)
            end++;
        buffer_add(&out, start ? "," : "");
        add_ranges(&out, names + start, end - start);
    }
    free(names);
    return buffer_take(&out);
}

char *host_list(const cJSON *items, const char *path)
{
    char *best = fold(items, path, 0);
    for (size_t from_end = 1; from_end < NUMBERS_TRIED; from_end++) {
        char *other = fold(items, path, from_end);
        bool is_shorter = strlen(other) < strlen(best);
        free(is_shorter ? best : other);
        best = is_shorter ? other : best;
    }
    return best;
}

static bool can_hold(const char *name)
{
    /* To Slurm, ALL is every node. */
    bool is_plain = isalnum((unsigned char)*name) && strlen(name) <= HOST_LIST_LONGEST_NAME &&
                    strcasecmp(name, "ALL") != 0;
    for (; *name; name++)
        is_plain &= isalnum((unsigned char)*name) || strchr("-_.", *name);
    return is_plain;
}

char *host_list_for_commands(const cJSON *names, cJSON *omitted)
{
    cJSON *plain = cJSON_CreateArray();
    for (const cJSON *name = names->child; name; name = name->next)
        json_append(can_hold(name->valuestring) ? plain : omitted, cJSON_CreateString(name->valuestring));
    char *list = host_list(plain, "");
    cJSON_Delete(plain);
    return list;
}
