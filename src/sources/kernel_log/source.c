/* The kernel_log source: Xids and other drivers' faults since boot. Each reader of /dev/kmsg has its own
 * position, so nothing is consumed. */
#include "base/clock.h"
#include "base/files.h"
#include "base/text.h"
#include "document/document.h"
#include "inventory/join.h"
#include "probe/emit.h"
#include "sources/kernel_log/line.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define LOG "dev/kmsg"
#define LOGGED_XIDS "logged_xids"
#define LOGGED_EVENTS "logged_events"
/* Far more pairs of a device and a code than any node has had. */
#define MOST_EVENTS 1024

static const struct shape xids_shape = ARRAY_OF(&xid_shape);
static const struct shape events_shape = ARRAY_OF(&log_event_shape);
static const struct field fields[] = {
    {FIELD(LOGGED_XIDS, &xids_shape, "The Xids and SXids in the kernel's log."), .native = "kernel log",
     .is_volatile = true},
    {FIELD(LOGGED_EVENTS, &events_shape, "What other drivers have logged."), .native = "kernel log",
     .is_volatile = true},
};
static const struct shape table = OBJECT_OF(fields);

struct event {
    struct log_line last;
    uint64_t count;
    char text[320]; /* of the last line */
};

struct events {
    struct event items[MOST_EVENTS];
    size_t count;
};

static int compare_events(const void *left, const void *right)
{
    const struct log_line *a = left;
    const struct log_line *b = right;
    int order = address_compare(a->address, b->address);
    order = order ? order : text_compare(a->event, b->event);
    return order ? order : (a->code > b->code) - (a->code < b->code);
}

static void add_line(struct events *events, struct log_line line)
{
    struct event *known = bsearch(&line, events->items, events->count, sizeof *known, compare_events);
    struct event event = {line, known ? known->count + 1 : 1, ""};
    snprintf(event.text, sizeof event.text, "%s", line.message);
    if (known) {
        event.last.mark = known->last.mark > line.mark ? known->last.mark : line.mark;
        *known = event;
    } else if (events->count < MOST_EVENTS) {
        events->items[events->count++] = event;
        qsort(events->items, events->count, sizeof *events->items, compare_events);
    }
}

/* /dev/kmsg gives one record to a read, and refuses a buffer that is too small for it. */
static bool read_log(FILE *log, struct events *events)
{
    static char room[16384];
    setvbuf(log, room, _IOFBF, sizeof room);
    char record[2048];
    for (bool is_line_start = true;;) {
        struct log_line line;
        if (fgets(record, sizeof record, log)) {
            if (is_line_start && log_line_parse(record, &line))
                add_line(events, line);
            is_line_start = strchr(record, '\n') != NULL;
        } else if (feof(log) || (errno != EPIPE && errno != EINTR)) {
            return feof(log) || errno == EAGAIN;
        }
        /* After EPIPE, which says that the kernel has overtaken this reader, it goes on with the oldest
         * record. */
        clearerr(log);
    }
}

/* 0 when it is not known. */
static uint64_t read_boot_time(int root)
{
    enum {
        LARGEST = 16 << 20
    };
    struct buffer text = {0};
    char *value =
        files_read(root, "proc/stat", LARGEST, &text) ? files_find_value(text.data, "btime", ' ') : NULL;
    uint64_t seconds;
    bool is_known = text_to_unsigned(value, 10, &seconds) && seconds <= UINT32_MAX;
    free(value);
    buffer_free(&text);
    return is_known ? seconds : 0;
}

/* Either the Xids or the others. */
static cJSON *describe_events(const struct events *events, uint64_t booted, bool wants_xids)
{
    cJSON *list = cJSON_CreateArray();
    for (const struct event *event = events->items; event && event < events->items + events->count; event++) {
        uint64_t seconds = event->last.microseconds / 1000000;
        if (wants_xids != !event->last.event)
            continue;
        cJSON *entry = json_add_object(list);
        json_set(entry, XID(code), wants_xids ? json_unsigned(event->last.code) : NULL);
        json_set(entry, LOG_EVENT(event), json_string(event->last.event));
        json_set(entry, XID(count), json_unsigned(event->count));
        if (booted && seconds <= UINT32_MAX)
            json_set(entry, XID(last_at), json_take_string(clock_format((time_t)(booted + seconds))));
        if (event->last.mark != XID_UNMARKED)
            json_set(entry, XID(fatal), cJSON_CreateBool(event->last.mark == XID_FATAL));
        if (wants_xids)
            json_set(entry, XID(kind), json_string(event->last.is_of_switch ? "sxid" : "xid"));
        json_set(entry, XID(address), json_string(address_text(event->last.address).text));
        json_set(entry, XID(line), json_string(event->text));
    }
    return list;
}

static void walk_log(struct emitter *emitter, const struct job *job)
{
    emit_call(emitter, LOG);
    int descriptor = openat(job->root, LOG, O_RDONLY | O_NONBLOCK | O_CLOEXEC | O_NOCTTY);
    FILE *log = descriptor < 0 ? NULL : fdopen(descriptor, "r");
    struct events *events = allocate(1, sizeof *events);
    /* Most users and containers may not read it, and each is refused in a way of its own. */
    if (log && read_log(log, events)) {
        emit_group(emitter);
        uint64_t booted = events->count ? read_boot_time(job->root) : 0;
        emit_value(emitter, 0, describe_events(events, booted, true));
        emit_value(emitter, 1, describe_events(events, booted, false));
    } else {
        emit_skipped(emitter);
    }
    if (log)
        fclose(log);
    free(events);
}

static void append_at(cJSON *owner, const char *path, cJSON *entry)
{
    if (!json_get(owner, path))
        json_set_path(owner, path, cJSON_CreateArray());
    json_append(json_get(owner, path), entry);
}

static void hand_out(cJSON *document, const cJSON *logged, const char *of_gpu, const char *of_nic,
                     const char *of_host)
{
    const cJSON *event;
    cJSON_ArrayForEach (event, logged) {
        cJSON *entry = json_copy(event);
        cJSON *device = (cJSON *)document_find_device(document, json_text(event, XID(address)));
        const char *path = !device ? NULL : document_is_nic(device) ? of_nic : of_gpu;
        if (path) {
            cJSON_Delete(json_detach(entry, XID(kind)));
            cJSON_Delete(json_detach(entry, XID(address)));
        }
        append_at(path ? device : document, path ? path : of_host, entry);
    }
}

/* A GPU that the driver has given up on has no other source for its health. */
static void describe_log(const struct node *node, const struct answer *answer, cJSON *document)
{
    (void)node;
    const cJSON *logged = answer->group_count ? answer->groups[0].attributes : NULL;
    cJSON *gpu;
    cJSON_ArrayForEach (gpu, json_get(document, DOCUMENT(gpus)))
        if (json_get(logged, LOGGED_XIDS) && text_equal(json_text(gpu, GPU(pci.vendor_id)), "10de"))
            json_set_path(gpu, GPU(health.xids), cJSON_CreateArray());
    hand_out(document, json_get(logged, LOGGED_XIDS), GPU(health.xids), NULL, DOCUMENT(host.xids));
    hand_out(document, json_get(logged, LOGGED_EVENTS), GPU(health.log_events), NIC(log_events),
             DOCUMENT(host.log_events));
}

static const struct walker walker = {
    .role = ROLE_NO_GPUS,
    .walk = walk_log,
    .group_table = &table,
    .interpreter = &(const struct interpreter){.describe_node = describe_log},
};

const struct source kernel_log_source = {
    .name = "kernel_log",
    .since = 1,
    .area = AREA_LOG,
    .walkers = (const struct walker *const[]){&walker, NULL},
};
