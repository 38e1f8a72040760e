/* The default format: a short table for people. Its layout is not an interface. */
#include "base/text.h"
#include "document/document.h"
#include "render/columns.h"
#include "render/details.h"
#include "render/format.h"

#include <stdlib.h>

static char *show_memory(const cJSON *object, const char *path)
{
    return json_get(object, path) ? show_bytes(json_count(object, path)) : NULL;
}

static void print_heading(const cJSON *document, struct buffer *out)
{
    int count = cJSON_GetArraySize(json_get(document, DOCUMENT(gpus)));
    struct buffer heading = {0};
    buffer_format(&heading, "%s: ", json_text(document, DOCUMENT(host.id)));
    if (count)
        buffer_format(&heading, "%d GPU%s", count, count == 1 ? "" : "s");
    else
        buffer_add(&heading, json_is_true(document, DOCUMENT(complete))
                                 ? "no GPUs"
                                 : "no GPUs seen, but the inventory is incomplete");
    if (json_count(document, DOCUMENT(summary.memory_bytes))) {
        char *memory = show_memory(document, DOCUMENT(summary.memory_bytes));
        buffer_format(&heading, ", %s", memory);
        free(memory);
    }
    const cJSON *label;
    cJSON_ArrayForEach (label, json_get(document, DOCUMENT(labels)))
        buffer_format(&heading, "  %s=%s", label->string, label->valuestring);
    print_line(out, "%s", heading.data);
    buffer_free(&heading);
}

/* A finding about the whole node shows in no row, and the list of findings comes last. */
static void print_verdict(const cJSON *document, struct buffer *out)
{
    enum verdict verdict = document_verdict(document);
    if (verdict == VERDICT_PASS)
        return;
    const cJSON *first = json_get(document, DOCUMENT(findings))->child;
    while (finding_verdict(first) != verdict)
        first = first->next;
    print_line(out, "%s (%s); see the findings below.",
               verdict == VERDICT_FAIL ? "This node FAILS" : "This node is UNVERIFIED",
               json_text(first, FINDING(code)));
}

static char *show_model(const cJSON *gpu)
{
    const char *model = json_text(document_recall(gpu, GPU(model)), "");
    int partitions = cJSON_GetArraySize(json_get(gpu, GPU(partitions)));
    if (!model)
        return NULL;
    return partitions ? format_text("%s (%d partition%s)", model, partitions, partitions == 1 ? "" : "s")
                      : copy_text(model);
}

/* Such as "ready, FAILS power_brake +1". A state that is bad says enough by itself. */
static char *show_state(const char *state, const cJSON *device, const cJSON *findings)
{
    const cJSON *worst = NULL;
    size_t count = 0;
    for (const cJSON *finding = findings->child; finding; finding = finding->next) {
        if (!text_equal(finding_subject(finding), json_text(device, GPU(id))))
            continue;
        worst = !worst || finding_verdict(finding) > finding_verdict(worst) ? finding : worst;
        count++;
    }
    if (json_get(device, GPU(state_reason)) || text_equal(state, state_name(STATE_NO_DRIVER)))
        return copy_text(state);
    struct buffer text = {0};
    buffer_add(&text, state);
    if (worst)
        buffer_format(&text, ", %s %s",
                      finding_fails(worst)                    ? "FAILS"
                      : json_is_true(worst, FINDING(ignored)) ? "ignoring"
                                                              : "but",
                      json_text(worst, FINDING(code)));
    if (count > 1)
        buffer_format(&text, " +%zu", count - 1);
    return buffer_take(&text);
}

static void print_gpus(const cJSON *gpus, const cJSON *findings, struct buffer *out)
{
    struct columns columns = {.width = 8};
    if (!gpus->child)
        return;
    columns_add_heading(&columns, "GPU MODEL MEMORY UNITS STATE DRIVER VBIOS SERIAL");
    for (const cJSON *gpu = gpus->child; gpu; gpu = gpu->next) {
        const char *version = json_text(gpu, GPU(driver.version));
        columns_add(&columns, json_text(gpu, GPU(id)));
        columns_take(&columns, show_model(gpu));
        columns_take(&columns, show_memory(gpu, GPU(memory_bytes)));
        columns_take(&columns, show_value(json_get(gpu, GPU(compute.units))));
        columns_take(&columns, show_state(json_text(gpu, GPU(state)), gpu, findings));
        columns_add(&columns, version ? version : json_text(gpu, GPU(driver.name)));
        columns_add(&columns, json_text(gpu, json_get(gpu, GPU(vbios_version)) ? GPU(vbios_version)
                                                                               : GPU(firmware_version)));
        columns_add(&columns,
                    json_text(document_recall(gpu, document_recall(gpu, GPU(serial)) ? GPU(serial)
                                                                                     : GPU(chip_serial)),
                              ""));
    }
    buffer_add(out, "\n");
    columns_print(&columns, out);
}

/* Such as "infiniband 400 Gb/s, infiniband down". */
static char *show_ports(const cJSON *nic)
{
    struct buffer text = {0};
    const cJSON *port;
    cJSON_ArrayForEach (port, json_get(nic, NIC(ports))) {
        bool has_rate = document_port_is_active(port) && json_get(port, PORT(rate_mbps));
        char *state =
            has_rate ? show_rate(json_count(port, PORT(rate_mbps))) : show_value(json_get(port, PORT(state)));
        const char *layer = json_text(port, PORT(link_layer));
        buffer_format(&text, "%s%s%s%s", text.length ? ", " : "", layer ? layer : "", layer ? " " : "",
                      state ? state : "unknown");
        free(state);
    }
    if (!text.length)
        buffer_add(&text, json_get(nic, NIC(driver.name)) ? "-" : "no driver");
    return buffer_take(&text);
}

static void print_nics(const cJSON *nics, const cJSON *findings, struct buffer *out)
{
    struct columns columns = {.width = 5};
    if (!cJSON_GetArraySize(nics))
        return;
    columns_add_heading(&columns, "NIC MODEL NAME FIRMWARE PORTS");
    for (const cJSON *nic = nics->child; nic; nic = nic->next) {
        char *ports = show_ports(nic);
        columns_add(&columns, json_text(nic, NIC(id)));
        columns_add(&columns, json_text(nic, NIC(model)));
        columns_take(&columns, show_nic_names(nic));
        columns_add(&columns, json_text(nic, NIC(firmware_version)));
        columns_take(&columns, show_state(ports, nic, findings));
        free(ports);
    }
    buffer_add(out, "\n");
    columns_print(&columns, out);
}

static void print_other_devices(const struct outline *outline, const cJSON *groups, struct buffer *out)
{
    struct columns columns = {.width = 4};
    const cJSON *group;
    cJSON_ArrayForEach (group, groups) {
        const cJSON *device;
        cJSON_ArrayForEach (device, json_get(group, GROUP(devices))) {
            const cJSON *attributes = json_get(device, DEVICE(attributes));
            if (json_get(device, DEVICE(gpu_id)))
                continue;
            if (!columns.count) {
                columns_add(&columns, outline->other_heading);
                columns_add_heading(&columns, "MEMORY UNITS PLATFORM");
                buffer_add(out, "\n");
            }
            columns_add(&columns, json_text(attributes, outline->name));
            columns_take(&columns, show_memory(attributes, outline->memory_bytes));
            columns_take(&columns, show_value(json_get(attributes, outline->units)));
            columns_add(&columns, json_text(json_get(group, GROUP(attributes)), outline->group_name));
        }
    }
    columns_print(&columns, out);
}

static void print_sources(const cJSON *entries, struct buffer *out)
{
    struct buffer line = {0};
    for (const cJSON *source = entries->child; source; source = source->next)
        if (json_text(source, SOURCE(status)) &&
            !text_equal(json_text(source, SOURCE(status)), SOURCE_ABSENT))
            buffer_format(&line, "%s%s %s", line.length ? ", " : "", source->string,
                          json_text(source, SOURCE(status)));
    buffer_add(out, "\n");
    print_line(out, "Sources: %s", buffer_text(&line));
    buffer_free(&line);
}

static void render_table(const cJSON *document, enum json_layout layout, struct buffer *out)
{
    (void)layout;
    print_heading(document, out);
    print_verdict(document, out);
    print_gpus(json_get(document, DOCUMENT(gpus)), json_get(document, DOCUMENT(findings)), out);
    print_nics(json_get(document, DOCUMENT(nics)), json_get(document, DOCUMENT(findings)), out);
    for (const struct job *job = sources_list_walkers(); job->walker; job++)
        if (job->walker->outline.other_heading)
            print_other_devices(&job->walker->outline,
                                json_get(document_source(document, job->source->name), job->walker->list),
                                out);
    print_sources(json_get(document, DOCUMENT(sources)), out);
    details_print_findings(json_get(document, DOCUMENT(findings)), out);
}

const struct format table_format = {"table", "text/plain; charset=utf-8", render_table};
