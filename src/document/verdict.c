/* From findings to the verdict. */
#include "document/verdict.h"

#include "base/text.h"
#include "document/keys.h"

enum verdict finding_verdict(const cJSON *finding)
{
    if (json_is_true(finding, FINDING(ignored)))
        return VERDICT_PASS;
    if (json_is_true(finding, FINDING(escalated)) ||
        text_equal(json_text(finding, FINDING(severity)), SEVERITY_ERROR))
        return VERDICT_FAIL;
    return text_has_word(UNVERIFYING_CODES, json_text(finding, FINDING(code))) ? VERDICT_UNVERIFIED
                                                                               : VERDICT_PASS;
}

bool finding_fails(const cJSON *finding)
{
    return finding_verdict(finding) == VERDICT_FAIL;
}

enum verdict document_verdict(const cJSON *document)
{
    enum verdict worst = VERDICT_PASS;
    const cJSON *finding;
    cJSON_ArrayForEach (finding, json_get(document, DOCUMENT(findings))) {
        enum verdict own = finding_verdict(finding);
        worst = own > worst ? own : worst;
    }
    return worst;
}

void verdict_record(cJSON *document)
{
    enum verdict verdict = document_verdict(document);
    json_set_path(document, DOCUMENT(summary.verdict), json_string(verdict_name(verdict)));
    cJSON_Delete(json_detach(document, DOCUMENT(summary.passed)));
    if (verdict != VERDICT_UNVERIFIED)
        json_set_path(document, DOCUMENT(summary.passed), cJSON_CreateBool(verdict == VERDICT_PASS));
}

const char *verdict_name(enum verdict verdict)
{
    static const char *const names[VERDICT_COUNT] = {
        [VERDICT_PASS] = "pass", [VERDICT_UNVERIFIED] = "unverified", [VERDICT_FAIL] = "fail"};
    return names[verdict];
}

enum status verdict_status(enum verdict verdict)
{
    static const enum status statuses[VERDICT_COUNT] = {
        [VERDICT_PASS] = STATUS_OK, [VERDICT_UNVERIFIED] = STATUS_UNVERIFIED, [VERDICT_FAIL] = STATUS_NO};
    return statuses[verdict];
}
