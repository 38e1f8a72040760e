/* Every case in tests/machines: build the machine, run gpuinv on it, and compare. */
#include "base/files.h"
#include "base/text.h"
#include "support/shell.h"

#include <criterion/criterion.h>
#include <criterion/parameterized.h>
#include <ctype.h>
#include <fcntl.h>
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct name {
    char text[96];
};

/* A case's name is a key that starts its line. CASE=name runs one alone. */
ParameterizedTestParameters(machines, give_the_right_answer)
{
    static struct name names[512];
    size_t count = 0;
    glob_t files;
    char *pattern = format_text("%s/machines/*.yaml", getenv("TESTS"));
    if (glob(pattern, 0, NULL, &files) != 0)
        abort();
    for (size_t i = 0; i < files.gl_pathc; i++) {
        struct buffer text = {0};
        files_read(AT_FDCWD, files.gl_pathv[i], SIZE_MAX, &text);
        for (char *rest = text.data, *line; (line = strsep(&rest, "\n"));) {
            line[strcspn(line, ":")] = '\0';
            if (islower((unsigned char)*line) && (!getenv("CASE") || text_equal(getenv("CASE"), line)))
                snprintf(names[count++].text, sizeof names[0].text, "%s", line);
        }
        buffer_free(&text);
    }
    globfree(&files);
    free(pattern);
    if (!count)
        abort();
    return cr_make_param_array(struct name, names, count);
}

static void compare_fingerprints(const char *name, const cJSON *document, const char *other, bool same)
{
    if (!other)
        return;
    shell_build(other);
    cJSON *theirs = shell_document(shell("%s/gpuinv --json", other));
    cr_expect_eq(text_equal(json_text(document, "fingerprint"), json_text(theirs, "fingerprint")), same,
                 "%s: its fingerprint should %s that of %s", name, same ? "equal" : "differ from", other);
    cJSON_Delete(theirs);
}

ParameterizedTest(struct name *name, machines, give_the_right_answer, .init = shell_start, .fini = shell_stop,
                  .timeout = TEST_SECONDS)
{
    struct error error;
    shell_build(name->text);
    struct result result = shell("cat %s/case.json", name->text);
    cJSON *machine = json_parse(result.out, strlen(result.out), &error);
    cr_assert_not_null(json_get(machine, "expect"), "%s expects nothing", name->text);

    result = shell("%s/gpuinv --json %s", name->text, json_text(machine, "args"));
    cr_expect_eq(result.status, (int)json_count(machine, "exit"), "%s: exit %d: %s", name->text,
                 result.status, result.err);
    if (result.status == 0)
        cr_expect_str_empty(result.err, "%s: %s", name->text, result.err);
    cJSON *document = shell_document(result);
    const cJSON *expected;
    cJSON_ArrayForEach (expected, json_get(machine, "expect"))
        expect_value(document, expected->string, expected, name->text);
    compare_fingerprints(name->text, document, json_text(machine, "same_fingerprint_as"), true);
    compare_fingerprints(name->text, document, json_text(machine, "other_fingerprint_than"), false);
    cJSON_Delete(document);
    cJSON_Delete(machine);
}
