/* Running gpuinv as its users do. Each test has its own process, and its own folder, $T. */
#ifndef GPUINV_SUPPORT_SHELL_H
#define GPUINV_SUPPORT_SHELL_H

#include "base/json/json.h"

/* One for all tests: Criterion 2.4 leaks, and so fails under ASan, when timeouts differ. */
#define TEST_SECONDS 120

/* It lasts until the next command. */
struct result {
    int status;
    const char *out;
    const char *err;
};

/* For .init and .fini. In commands, $GPUINV is the program, $TESTS the tests' folder and $T the current one.
 */
void shell_start(void);
void shell_stop(void);
/* Reads the command's output through a pipe, until nothing holds that open. */
struct result shell(const char *format, ...) PRINTF_LIKE(1);
/* Builds a case of tests/machines, so that $T/NAME/gpuinv runs on it. */
void shell_build(const char *name);
/* The result's output as a document, after the independent validator has passed it. The caller owns it. */
cJSON *shell_document(struct result result);

/* Whether the committed schema has the dotted path. */
bool is_document_path(const char *path);
/* Asserts what is at a dotted path. In it a number is an index, * every item and # the count. null expects
 * nothing there, and a string that starts with ~ a part of the text. A path that finds nothing must be one of
 * the schema's. */
void expect_value(const cJSON *document, const char *path, const cJSON *expected, const char *context);
/* The same with JSON text, in which ' stands for ". */
void expect(const cJSON *document, const char *path, const char *expected);

#endif
