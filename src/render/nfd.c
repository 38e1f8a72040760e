/* Kubernetes node labels, as a feature file of Node Feature Discovery. */
#include "base/text.h"
#include "document/document.h"
#include "render/columns.h"
#include "render/format.h"

#include <stdlib.h>
#include <string.h>

#define NAMESPACE "gpuinv.feature.node.kubernetes.io/"
#define ALPHANUMERIC "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789"
#define LONGEST_VALUE 63

/* Frees the text. Each run of what Kubernetes forbids becomes one hyphen; an empty result gives no label. */
static void add_label(struct buffer *out, const char *name, char *text)
{
    char value[LONGEST_VALUE + 1] = "";
    size_t length = 0;
    for (const char *at = text; at && *at && length < LONGEST_VALUE; at++) {
        if (strchr(length ? ALPHANUMERIC "._" : ALPHANUMERIC, *at))
            value[length++] = *at;
        else if (length && value[length - 1] != '-')
            value[length++] = '-';
    }
    while (length && !strchr(ALPHANUMERIC, value[length - 1]))
        value[--length] = '\0';
    if (length)
        buffer_format(out, NAMESPACE "%s=%s\n", name, value);
    free(text);
}

/* A card that has lost its driver goes by another name, which must not relabel the healthy ones. */
static char *shared_value(const cJSON *gpus, bool only_ready, const char *path)
{
    const cJSON *shared = NULL;
    for (const cJSON *gpu = gpus->child; gpu; gpu = gpu->next) {
        const cJSON *value = json_get(gpu, path);
        if (!value || (only_ready && !document_gpu_is_ready(gpu)) || !document_counts_gpu(gpus, gpu))
            continue;
        if (shared && !json_equal(shared, value))
            return copy_text("mixed");
        shared = value;
    }
    return show_value(shared);
}

static void render_nfd(const cJSON *document, enum json_layout layout, struct buffer *out)
{
    (void)layout;
    const cJSON *gpus = json_get(document, DOCUMENT(gpus));
    const cJSON *item;
    size_t count = 0;
    size_t ready = 0;
    size_t errors = 0;
    cJSON_ArrayForEach (item, gpus) {
        count += document_counts_gpu(gpus, item);
        ready += document_counts_gpu(gpus, item) && document_gpu_is_ready(item);
    }
    cJSON_ArrayForEach (item, json_get(document, DOCUMENT(findings)))
        errors += text_equal(json_text(item, FINDING(severity)), SEVERITY_ERROR);
    add_label(out, "complete", show_value(json_get(document, DOCUMENT(complete))));
    add_label(out, "error-findings", format_text("%zu", errors));
    enum verdict verdict = document_verdict(document);
    add_label(out, "verdict", copy_text(verdict_name(verdict)));
    if (verdict != VERDICT_UNVERIFIED)
        add_label(out, "passed", copy_text(verdict == VERDICT_PASS ? "true" : "false"));
    /* "Could not look" is not "no GPUs". */
    if (!count && !json_is_true(document, DOCUMENT(complete)))
        return;
    add_label(out, "gpu.count", format_text("%zu", count));
    add_label(out, "gpu.ready", format_text("%zu", ready));
    for (const struct key_path *key = keys_for(USE_NFD); key->path; key++)
        add_label(out, key->key->uses[USE_NFD].name, shared_value(gpus, ready > 0, key->path));
}

const struct format nfd_format = {"nfd", "text/plain; charset=utf-8", render_nfd};
