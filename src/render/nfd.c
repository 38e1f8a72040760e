/* Kubernetes node labels, as a feature file of Node Feature Discovery. */
#include "base/text.h"
#include "document/document.h"
#include "render/columns.h"
#include "render/format.h"

#include <stdlib.h>
#include <string.h>

#define NAMESPACE "gpuinv.feature.node.kubernetes.io/"
#define LONGEST_VALUE 63

/* Frees the text. Each run of what Kubernetes forbids becomes one hyphen; an empty result gives no label. */
static void add_label(struct buffer *out, const char *name, char *text)
{
    char value[LONGEST_VALUE + 1] = "";
    size_t length = 0;
    for (const char *at = text; at && *at && length < LONGEST_VALUE; at++) {
        if (strchr(length ? TEXT_ALPHANUMERIC "._" : TEXT_ALPHANUMERIC, *at))
            value[length++] = *at;
        else if (length && value[length - 1] != '-')
            value[length++] = '-';
    }
    while (length && !strchr(TEXT_ALPHANUMERIC, value[length - 1]))
        value[--length] = '\0';
    if (length)
        buffer_format(out, NAMESPACE "%s=%s\n", name, value);
    free(text);
}

static char *shared_value(const cJSON *document, const char *path)
{
    bool is_mixed;
    const cJSON *value = document_shared_value(document, path, &is_mixed);
    return is_mixed ? copy_text("mixed") : show_value(value);
}

/* One label for each profile, with the number of its instances. */
static void add_mig_labels(const cJSON *gpus, struct buffer *out)
{
    cJSON *counts = cJSON_CreateObject();
    for (const cJSON *gpu = gpus->child; gpu; gpu = gpu->next) {
        const cJSON *partition;
        cJSON_ArrayForEach (partition, json_get(gpu, GPU(partitions))) {
            const char *profile = json_text(partition, PARTITION(profile));
            char *name = format_text("mig.%.40s", profile ? profile : "");
            for (char *at = name; *(at += strspn(at, TEXT_ALPHANUMERIC "."));)
                *at++ = '.';
            if (strchr(TEXT_ALPHANUMERIC, name[strlen(name) - 1]))
                json_set(counts, name,
                         json_unsigned(json_count(cJSON_GetObjectItemCaseSensitive(counts, name), "") + 1));
            free(name);
        }
    }
    for (const cJSON *count = counts->child; count; count = count->next)
        add_label(out, count->string, show_value(count));
    cJSON_Delete(counts);
}

static void add_rdma_label(const cJSON *nics, struct buffer *out)
{
    size_t ports = 0;
    const cJSON *nic;
    cJSON_ArrayForEach (nic, nics)
        ports += json_get(nic, NIC(rdma_device)) ? document_count_active_ports(nic) : 0;
    add_label(out, "rdma.active-ports", nics ? format_text("%zu", ports) : NULL);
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
        add_label(out, key->key->uses[USE_NFD].name, shared_value(document, key->path));
    char *version = shared_value(document, GPU(driver.version));
    if (version)
        version[strcspn(version, ".")] = '\0';
    add_label(out, "driver.branch", version);
    add_mig_labels(gpus, out);
    add_rdma_label(json_get(document, DOCUMENT(nics)), out);
}

const struct format nfd_format = {"nfd", "text/plain; charset=utf-8", render_nfd};
