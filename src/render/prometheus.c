/* Gauges in Prometheus's text format, for node_exporter's textfile collector. */
#include "base/text.h"
#include "document/document.h"
#include "document/evidence.h"
#include "document/read/check.h"
#include "render/format.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* A list of them ends with a NULL name. */
struct label {
    const char *name;
    const char *path;
};

struct metric;

/* Samples in the making: an object from the text of the labels to the value. */
struct samples {
    const struct metric *metric;
    const cJSON *document;
    const cJSON *item; /* what the paths start from */
    cJSON *values;
};

struct metric {
    const char *name;
    const char *list; /* the path of the items that each give samples; NULL for the document itself */
    const struct label *labels;
    void (*sample)(struct samples *samples);
    const char *path; /* of the value, where sample reads one */
    const char *help;
};

/* The format has an escape for a line feed, but for no other control character. */
static void add_label(struct buffer *out, const char *name, const char *value)
{
    if (!value)
        return;
    buffer_format(out, "%s%s=\"", out->length ? "," : "", name);
    char *copy = copy_text(value);
    for (char *rest = copy, *line; (line = strsep(&rest, "\n"));) {
        char *text = text_printable(line);
        for (const char *at = text; *at; at++) {
            buffer_add(out, *at == '"' || *at == '\\' ? "\\" : "");
            buffer_append(out, at, 1);
        }
        buffer_add(out, rest ? "\\n" : "\"");
        free(text);
    }
    free(copy);
}

/* Takes the value. A label with a NULL path holds the item's key. */
static void add_sample(struct samples *samples, const char *label_name, const char *label_value, cJSON *value)
{
    struct buffer text = {0};
    for (const struct label *label = samples->metric->labels; label && label->name; label++) {
        const char *found = label->path ? json_text(samples->item, label->path) : samples->item->string;
        add_label(&text, label->name, found && *found ? found : NULL);
    }
    add_label(&text, label_name, label_value && *label_value ? label_value : NULL);
    cJSON_AddItemToObject(samples->values, buffer_text(&text), value);
    buffer_free(&text);
}

static void sample_one(struct samples *samples)
{
    add_sample(samples, NULL, NULL, json_unsigned(1));
}

static void add_info(struct samples *samples, const struct key_path *keys, enum key_owner owner)
{
    struct buffer text = {0};
    for (const struct key_path *key = keys; key->path; key++) {
        /* A NIC shares the rows under "pci" with a GPU, and so their labels. */
        const char *name = key->owner == owner ? key->key->uses[USE_INFO_LABEL].name : NULL;
        const char *value = name ? json_text(samples->item, key->path) : NULL;
        add_label(&text, name, value && *value ? value : NULL);
    }
    cJSON_AddItemToObject(samples->values, buffer_text(&text), json_unsigned(1));
    buffer_free(&text);
}

static void sample_info(struct samples *samples)
{
    add_info(samples, keys_for(USE_INFO_LABEL), samples->metric->list ? OF_GPU : OF_NODE);
}

static void sample_nic_info(struct samples *samples)
{
    add_info(samples, keys_of(OF_NIC), OF_NIC);
}

static void add_port_sample(struct samples *samples, const cJSON *port, uint64_t value)
{
    add_sample(samples, "port", text_from_unsigned(json_count(port, PORT(index))).text, json_unsigned(value));
}

static void sample_port_states(struct samples *samples)
{
    const cJSON *port;
    cJSON_ArrayForEach (port, json_get(samples->item, NIC(ports)))
        if (json_get(port, PORT(state)))
            add_port_sample(samples, port, document_port_is_active(port));
}

static void sample_port_rates(struct samples *samples)
{
    enum {
        BYTES_IN_A_MEGABIT = 125000
    };
    const cJSON *port;
    cJSON_ArrayForEach (port, json_get(samples->item, NIC(ports)))
        if (json_get(port, PORT(rate_mbps)))
            add_port_sample(samples, port, json_count(port, PORT(rate_mbps)) * BYTES_IN_A_MEGABIT);
}

/* A number as it is, and a boolean as 0 or 1. */
static void sample_value(struct samples *samples)
{
    const cJSON *value = json_get(samples->item, samples->metric->path);
    if (json_is_integer(value))
        add_sample(samples, NULL, NULL, json_copy(value));
    else if (value)
        add_sample(samples, NULL, NULL, json_signed(cJSON_IsTrue(value)));
}

static void sample_thousandths(struct samples *samples)
{
    uint64_t value;
    if (!json_to_unsigned(samples->item, samples->metric->path, &value))
        return;
    char *text = value % 1000 ? format_text("%" PRIu64 ".%03" PRIu64, value / 1000, value % 1000)
                              : format_text("%" PRIu64, value / 1000);
    add_sample(samples, NULL, NULL, cJSON_CreateRaw(text));
    free(text);
}

static void sample_time(struct samples *samples)
{
    time_t moment;
    if (read_collected_at(samples->item, &moment))
        add_sample(samples, NULL, NULL, json_signed(moment));
}

static void sample_verdict(struct samples *samples)
{
    enum verdict own = document_verdict(samples->document);
    for (enum verdict verdict = 0; verdict < VERDICT_COUNT; verdict++)
        add_sample(samples, "verdict", verdict_name(verdict), json_unsigned(verdict == own));
}

static void sample_passed(struct samples *samples)
{
    enum verdict verdict = document_verdict(samples->document);
    if (verdict != VERDICT_UNVERIFIED)
        add_sample(samples, NULL, NULL, json_unsigned(verdict == VERDICT_PASS));
}

static cJSON *count_matches(const cJSON *list, const char *key, const char *wanted)
{
    uint64_t count = 0;
    const cJSON *item;
    cJSON_ArrayForEach (item, list)
        count += text_equal(json_text(item, key), wanted);
    return json_unsigned(count);
}

/* Zeros are written too, so that a series does not vanish just when an alert needs it. */
static void sample_state_counts(struct samples *samples)
{
    const cJSON *gpus = json_get(samples->item, DOCUMENT(gpus));
    for (enum gpu_state state = 0; state < STATE_COUNT; state++)
        add_sample(samples, "state", state_name(state), count_matches(gpus, GPU(state), state_name(state)));
    for (const cJSON *gpu = gpus->child; gpu; gpu = gpu->next)
        add_sample(samples, "state", json_text(gpu, GPU(state)),
                   count_matches(gpus, GPU(state), json_text(gpu, GPU(state))));
}

static void sample_severity_counts(struct samples *samples)
{
    static const char *const severities[] = {SEVERITY_ERROR, SEVERITY_WARNING};
    for (size_t i = 0; i < COUNT(severities); i++)
        add_sample(
            samples, "severity", severities[i],
            count_matches(json_get(samples->item, DOCUMENT(findings)), FINDING(severity), severities[i]));
}

/* The first sample with some labels is the one that counts. */
static void sample_state(struct samples *samples)
{
    add_sample(samples, "state", json_text(samples->item, GPU(state)), json_unsigned(1));
    for (enum gpu_state state = 0; state < STATE_COUNT; state++)
        add_sample(samples, "state", state_name(state), json_unsigned(0));
}

static void sample_status(struct samples *samples)
{
    static const char *const statuses[] = {SOURCE_OK, SOURCE_ABSENT, SOURCE_SKIPPED, SOURCE_PARTIAL,
                                           SOURCE_FAILED};
    if (!json_text(samples->item, SOURCE(status)))
        return;
    add_sample(samples, "status", json_text(samples->item, SOURCE(status)), json_unsigned(1));
    for (size_t i = 0; i < COUNT(statuses); i++)
        add_sample(samples, "status", statuses[i], json_unsigned(0));
}

static void sample_length(struct samples *samples)
{
    const cJSON *list = evidence_get(samples->document, samples->item, samples->metric->path);
    if (list)
        add_sample(samples, NULL, NULL, json_signed(cJSON_GetArraySize(list)));
}

static void sample_active_links(struct samples *samples)
{
    const cJSON *links = evidence_get(samples->document, samples->item, GPU(links));
    if (links)
        add_sample(samples, NULL, NULL, json_unsigned(document_count_active(links)));
}

/* clang-format off */
static const struct label build_labels[] = {{"version", DOCUMENT(generator.version)}, {"schema_version", DOCUMENT(schema_version)}, {0}};
static const struct label site_labels[] = {{"key", NULL}, {"value", ""}, {0}};
static const struct label source_labels[] = {{"source", NULL}, {0}};
static const struct label finding_labels[] = {{"code", FINDING(code)}, {"severity", FINDING(severity)}, {"gpu_id", FINDING(gpu_id)}, {"nic_id", FINDING(nic_id)}, {0}};
static const struct label gpu_labels[] = {{"gpu_id", GPU(id)}, {0}};
static const struct label nic_labels[] = {{"nic_id", NIC(id)}, {0}};

/* The rows of keys.def add a metric for each GPU after these. */
static const struct metric metrics[] = {
    {"build_info", NULL, build_labels, sample_one, NULL, "The gpuinv that took the inventory."},
    {"collected_timestamp_seconds", NULL, NULL, sample_time, NULL, "When the inventory was taken."},
    {"complete", NULL, NULL, sample_value, DOCUMENT(complete), "1 when every source was asked and is ok or absent."},
    {"node_info", NULL, NULL, sample_info, NULL, "The node."},
    {"label_info", DOCUMENT(labels), site_labels, sample_one, NULL, "A site label."},
    {"source_status", DOCUMENT(sources), source_labels, sample_status, NULL, "1 for the status that a source has."},
    {"verdict", NULL, NULL, sample_verdict, NULL, "1 for the verdict that the node has."},
    {"passed", NULL, NULL, sample_passed, NULL, "1 when the node passes and 0 when it fails; absent when it is unverified."},
    {"findings", NULL, NULL, sample_severity_counts, NULL, "Findings of each severity."},
    {"finding_info", DOCUMENT(findings), finding_labels, sample_one, NULL, "A finding."},
    {"gpus", NULL, NULL, sample_state_counts, NULL, "GPUs in each state."},
    {"gpu_info", DOCUMENT(gpus), NULL, sample_info, NULL, "Identity, firmware and driver of a GPU."},
    {"gpu_state", DOCUMENT(gpus), gpu_labels, sample_state, NULL, "1 for the state that a GPU is in."},
};

/* And these come last. */
static const struct metric last_metrics[] = {
    {"gpu_active_links", DOCUMENT(gpus), gpu_labels, sample_active_links, NULL, "NVLink and XGMI links that are up."},
    {"nics", NULL, NULL, sample_value, DOCUMENT(summary.nic_count), "Network functions on the PCI bus."},
    {"nic_info", DOCUMENT(nics), NULL, sample_nic_info, NULL, "Identity, firmware and driver of a NIC."},
    {"nic_port_active", DOCUMENT(nics), nic_labels, sample_port_states, NULL, "1 for a port that is active."},
    {"nic_port_bytes_per_second", DOCUMENT(nics), nic_labels, sample_port_rates, NULL, "Speed of a port that has a link."},
    {"nic_pcie_lanes", DOCUMENT(nics), nic_labels, sample_value, NIC(pci.link.width), "Width of the NIC's PCIe link."},
};
/* clang-format on */

/* One repeated series would make the collector drop the whole file. */
static void print_metric(const struct metric *metric, cJSON *values, struct buffer *out)
{
    if (!cJSON_GetArraySize(values))
        return;
    buffer_format(out, "# HELP gpuinv_%s %s\n# TYPE gpuinv_%s gauge\n", metric->name, metric->help,
                  metric->name);
    json_sort(values, json_compare_keys);
    const char *last = NULL;
    const cJSON *value;
    cJSON_ArrayForEach (value, values) {
        if (!text_equal(last, value->string))
            buffer_format(out, "gpuinv_%s%s%s%s %s\n", metric->name, *value->string ? "{" : "", value->string,
                          *value->string ? "}" : "", value->valuestring);
        last = value->string;
    }
}

static void add_metric(const struct metric *metric, const cJSON *document, struct buffer *out)
{
    struct samples samples = {metric, document, document, cJSON_CreateObject()};
    if (!metric->list)
        metric->sample(&samples);
    const cJSON *items = metric->list ? json_get(document, metric->list) : NULL;
    cJSON_ArrayForEach (samples.item, items)
        metric->sample(&samples);
    print_metric(metric, samples.values, out);
    cJSON_Delete(samples.values);
}

static struct metric metric_of(const struct key_path *key)
{
    const struct field *field = &key->key->field;
    return (struct metric){
        .name = key->key->uses[USE_METRIC].name,
        .list = DOCUMENT(gpus),
        .labels = gpu_labels,
        .sample = field->shape->kind == SHAPE_ARRAY   ? sample_length
                  : text_starts(field->unit, "milli") ? sample_thousandths
                                                      : sample_value,
        .path = key->path,
        .help = key->key->uses[USE_METRIC].help,
    };
}

static void render_prometheus(const cJSON *document, enum json_layout layout, struct buffer *out)
{
    (void)layout;
    for (size_t i = 0; i < COUNT(metrics); i++)
        add_metric(&metrics[i], document, out);
    for (const struct key_path *key = keys_for(USE_METRIC); key->path; key++) {
        struct metric metric = metric_of(key);
        add_metric(&metric, document, out);
    }
    for (size_t i = 0; i < COUNT(last_metrics); i++)
        add_metric(&last_metrics[i], document, out);
}

const struct format prometheus_format = {"prometheus", "text/plain; version=0.0.4; charset=utf-8",
                                         render_prometheus};
