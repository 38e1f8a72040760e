/* Tests of one value, as a baseline and --where write them. The schema gives the value its type. */
#ifndef GPUINV_QUERY_TEST_H
#define GPUINV_QUERY_TEST_H

#include "base/files.h"
#include "query/path.h"

/* Start with {0}. A value must pass every part that is set. */
struct value_test {
    struct names allowed;
    struct names refused;
    char *least;
    char *most;
    bool least_is_excluded;
    bool most_is_excluded;
    bool allows_by_commas; /* "a,b" allows a and b too. Among the refused, it always refuses them */
};

/* The text in the spelling that documents have, which the caller frees; or NULL with the cause. The path is
 * NULL for a count. */
char *value_read(const struct query_path *path, const char *text, struct error *error);
/* Whether a value from value_read can be a least or a most. */
bool value_check_bound(const struct query_path *path, const char *bound, struct error *error);
/* A document's plain value in that spelling, or NULL. */
const char *value_text(const cJSON *value);
int value_compare(const struct query_path *path, const char *a, const char *b);

/* NULL, for a value that is known not to be there, passes only a test that merely refuses. */
bool value_test_holds(const struct value_test *test, const struct query_path *path, const char *value);
/* Such as "at least 570.124.06". */
void value_test_describe(const struct value_test *test, struct buffer *out);
/* False if its least is above its most. */
bool value_test_has_room(const struct value_test *test, const struct query_path *path);
bool value_test_is_empty(const struct value_test *test);
void value_test_free(struct value_test *test);

#endif
