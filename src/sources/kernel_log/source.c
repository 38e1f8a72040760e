/* The kernel_log source: Xids since boot. Each reader of /dev/kmsg has its own position, so nothing is
 * consumed. */
#include "base/clock.h"
#include "base/files.h"
#include "base/text.h"
#include "document/document.h"
#include "inventory/join.h"
#include "probe/emit.h"
#include "sources/kernel_log/xid.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define LOG "dev/kmsg"
#define LOGGED_XIDS "logged_xids"
/* Far more pairs of a device and a code than any node has had. */
#define MOST_EVENTS 1024

static const struct shape xids_shape = ARRAY_OF(&xid_shape);
static const struct field fields[] = {
    {FIELD(LOGGED_XIDS, &xids_shape, "The Xids and SXids in the kernel's log."), .native = "kernel log",
     .is_volatile = true},
};
static const struct shape table = OBJECT_OF(fields);

struct event {
    struct xid_line last;
    uint64_t count;
};

struct events {
    struct event items[MOST_EVENTS];
    size_t count;
};

static int compare_events(const void *left, const void *right)
{
    const struct xid_line *a = left;
    const struct xid_line *b = right;
    int order = address_compare(a->address, b->address);
    return order ? order : (a->code > b->code) - (a->code < b->code);
}

static void add_line(struct events *events, struct xid_line line)
{
    struct event *event = bsearch(&line, events->items, events->count, sizeof *event, compare_events);
    if (event) {
        line.mark = event->last.mark > line.mark ? event->last.mark : line.mark;
        *event = (struct event){line, event->count + 1};
    } else if (events->count < MOST_EVENTS) {
        events->items[events->count++] = (struct event){line, 1};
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
        struct xid_line line;
        if (fgets(record, sizeof record, log)) {
            if (is_line_start && xid_parse(record, &line))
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

static cJSON *describe_events(const struct events *events, int root)
{
    uint64_t booted = events->count ? read_boot_time(root) : 0;
    cJSON *list = cJSON_CreateArray();
    for (const struct event *event = events->items; event && event < events->items + events->count; event++) {
        uint64_t seconds = event->last.microseconds / 1000000;
        cJSON *entry = cJSON_CreateObject();
        json_set(entry, XID(code), json_unsigned(event->last.code));
        json_set(entry, XID(count), json_unsigned(event->count));
        if (booted && seconds <= UINT32_MAX)
            json_set(entry, XID(last_at), json_take_string(clock_format((time_t)(booted + seconds))));
        if (event->last.mark != XID_UNMARKED)
            json_set(entry, XID(fatal), cJSON_CreateBool(event->last.mark == XID_FATAL));
        json_set(entry, XID(kind), json_string(event->last.is_of_switch ? "sxid" : "xid"));
        json_set(entry, XID(address), json_string(address_text(event->last.address).text));
        json_append(list, entry);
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
        emit_value(emitter, 0, describe_events(events, job->root));
    } else {
        emit_skipped(emitter);
    }
    if (log)
        fclose(log);
    free(events);
}

/* A GPU that the driver has given up on has no other source for its health. */
static void describe_xids(const struct node *node, const struct answer *answer, cJSON *document)
{
    (void)node;
    const cJSON *logged = answer->group_count ? json_get(answer->groups[0].attributes, LOGGED_XIDS) : NULL;
    cJSON *gpu;
    cJSON_ArrayForEach (gpu, (logged ? json_get(document, DOCUMENT(gpus)) : NULL))
        if (text_equal(json_text(gpu, GPU(pci.vendor_id)), "10de"))
            json_set_path(gpu, GPU(health.xids), cJSON_CreateArray());
    const cJSON *event;
    cJSON_ArrayForEach (event, logged) {
        cJSON *entry = json_copy(event);
        cJSON *list =
            json_get(document_find_device(document, json_text(event, XID(address))), GPU(health.xids));
        if (list) {
            cJSON_Delete(json_detach(entry, XID(kind)));
            cJSON_Delete(json_detach(entry, XID(address)));
        } else if (!(list = json_get(document, DOCUMENT(host.xids)))) {
            json_set_path(document, DOCUMENT(host.xids), list = cJSON_CreateArray());
        }
        json_append(list, entry);
    }
}

static const struct walker walker = {
    .role = ROLE_NO_GPUS,
    .walk = walk_log,
    .group_table = &table,
    .interpreter = &(const struct interpreter){.describe_node = describe_xids},
};

const struct source kernel_log_source = {
    .name = "kernel_log",
    .since = 1,
    .area = AREA_LOG,
    .walkers = (const struct walker *const[]){&walker, NULL},
};
