/* Running the checks of list.def. */
#include "checks/checks.h"

#include "base/text.h"
#include "base/version.h"
#include "checks/check.h"

#include <stdarg.h>
#include <stdio.h>

struct check {
    const char *code;
    const char *severity;
    enum area area;
    unsigned since;
    bool depends_on_load;
    const struct device_kind *kind; /* NULL for the node */
    void (*run)(const struct subject *subject);
};

#define GPU_CHECK(code, severity, area, since, function)                                                     \
    {#code, severity, area, since, false, &device_kinds[GPUS], function},
#define LOAD_CHECK(code, severity, area, since, function)                                                    \
    {#code, severity, area, since, true, &device_kinds[GPUS], function},
#define NODE_CHECK(code, severity, area, since, function)                                                    \
    {#code, severity, area, since, false, NULL, function},
#define NIC_CHECK(code, severity, area, since, function)                                                     \
    {#code, severity, area, since, false, &device_kinds[NICS], function},
#define BASELINE_CHECK(code, severity) {#code, severity, AREA_BASELINE, 0, false, NULL, NULL},
static const struct check checks[] = {
#include "checks/list.def"
};

const char *checks_code(size_t index)
{
    return index < COUNT(checks) ? checks[index].code : NULL;
}

static const struct check *find_check(const char *code)
{
    for (const struct check *check = checks; check < checks + COUNT(checks); check++)
        if (text_equal(check->code, code))
            return check;
    return NULL;
}

enum area checks_area(const char *code)
{
    const struct check *check = find_check(code);
    return check ? check->area : AREA_NONE;
}

bool checks_depend_on_load(const cJSON *finding)
{
    const struct check *check = find_check(json_text(finding, FINDING(code)));
    return check && check->depends_on_load && !json_get(finding, FINDING(nic_id));
}

bool gpu_is_in_guest(const struct subject *subject)
{
    return text_equal(json_text(subject->gpu, GPU(settings.virtualization)), "passthrough") ||
           json_is_true(subject->document, DOCUMENT(host.virtual_machine));
}

/* The processor's own GPU, often left without a driver on purpose, must not drain a node. */
static bool is_dispensable(const struct subject *subject)
{
    const cJSON *gpu = subject->gpu;
    return gpu && (!document_counts_gpu(subject->gpus, gpu) ||
                   (document_gpu_is(gpu, STATE_NO_DRIVER) && document_gpu_is_minor(gpu)));
}

void raise_finding(const struct subject *subject, const char *format, ...)
{
    char *message;
    va_list arguments;
    va_start(arguments, format);
    if (vasprintf(&message, format, arguments) < 0)
        memory_exhausted();
    va_end(arguments);
    cJSON *finding = json_add_object(subject->findings);
    json_set(finding, FINDING(code), json_string(subject->check->code));
    json_set(finding, FINDING(severity),
             json_string(is_dispensable(subject) ? SEVERITY_WARNING : subject->check->severity));
    json_set(finding, FINDING(gpu_id), json_copy(json_get(subject->gpu, GPU(id))));
    json_set(finding, FINDING(nic_id), json_copy(json_get(subject->nic, NIC(id))));
    json_set(finding, FINDING(message), json_take_string(message));
}

static bool can_judge(const struct check *check, const cJSON *document)
{
    unsigned version = document_minor_version(document);
    return check->run && check->since <= version && version <= SCHEMA_MINOR;
}

static bool is_judged_afresh(const cJSON *finding, const cJSON *document)
{
    const struct check *check = find_check(json_text(finding, FINDING(code)));
    /* One with a path is the policy's, which a saved document knows only by its findings. */
    return check && can_judge(check, document) && !json_get(finding, FINDING(path));
}

void checks_pass_marks_on(const cJSON *saved, cJSON *findings)
{
    for (cJSON *finding = findings->child; finding; finding = finding->next) {
        if (!finding_is_same(saved, finding))
            continue;
        json_set(finding, FINDING(ignored), json_copy(json_get(saved, FINDING(ignored))));
        json_set(finding, FINDING(escalated), json_copy(json_get(saved, FINDING(escalated))));
        if (!json_get(finding, FINDING(profile)))
            json_set(finding, FINDING(profile), json_copy(json_get(saved, FINDING(profile))));
    }
}

cJSON *checks_find(const cJSON *document, const char *codes)
{
    struct subject subject = {
        .document = document, .gpus = json_get(document, DOCUMENT(gpus)), .findings = cJSON_CreateArray()};
    for (subject.check = checks; subject.check < checks + COUNT(checks); subject.check++) {
        if (!can_judge(subject.check, document) || (codes && !text_has_word(codes, subject.check->code)))
            continue;
        const struct device_kind *kind = subject.check->kind;
        const cJSON **device = kind == &device_kinds[NICS] ? &subject.nic : &subject.gpu;
        if (!kind)
            subject.check->run(&subject);
        for (*device = kind ? cJSON_GetArrayItem(json_get(document, kind->list), 0) : NULL; *device;
             *device = (*device)->next)
            subject.check->run(&subject);
    }
    return subject.findings;
}

cJSON *checks_run(const cJSON *document)
{
    cJSON *findings = checks_find(document, NULL);
    const cJSON *saved;
    cJSON_ArrayForEach (saved, json_get(document, DOCUMENT(findings)))
        if (is_judged_afresh(saved, document))
            checks_pass_marks_on(saved, findings);
        else
            json_append(findings, json_copy(saved));
    return findings;
}
