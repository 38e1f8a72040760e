/* Checks of the kernel's log. */
#include "base/text.h"
#include "checks/check.h"

#include <inttypes.h>

/* Those for which NVIDIA's catalogue asks for more than restarting the application. 109 is left out, since a
 * kernel that never yields causes it. So is 63, which records a repair. NVLink's 144 to 150 say themselves
 * whether they are fatal. */
#define OF_HARDWARE                                                                                          \
    "46 48 54 62 64 74 78 79 95 110 119 120 136 140 142 143 151 155 156 158 159 167 169 171 172 173 175 176"
/* The SXids without a mark that stop a switch: heat, and the end of its own processor. */
#define STOPPING_A_SWITCH "10006 26006 26007 26008"

static bool is_of_hardware(const cJSON *xid)
{
    return json_is_true(xid, XID(fatal)) ||
           (!json_get(xid, XID(fatal)) && text_has_word(OF_HARDWARE " " STOPPING_A_SWITCH,
                                                        text_from_unsigned(json_count(xid, XID(code))).text));
}

static void judge(const struct subject *subject, const cJSON *xids)
{
    struct buffer list = {0};
    const cJSON *xid;
    cJSON_ArrayForEach (xid, xids) {
        const char *address = json_text(xid, XID(address));
        if (is_of_hardware(xid))
            buffer_format(&list, "%s%s %" PRIu64 "%s%s", list.length ? ", " : "",
                          text_equal(json_text(xid, XID(kind)), "sxid") ? "SXid" : "Xid",
                          json_count(xid, XID(code)), address ? " on " : "", address ? address : "");
    }
    if (list.length)
        raise_finding(subject,
                      "The kernel has logged %s since boot, which no application causes. Look it up in "
                      "NVIDIA's catalogue, and reset the GPUs or reboot unless that was done since.",
                      list.data);
    buffer_free(&list);
}

void check_xids(const struct subject *subject)
{
    judge(subject, json_get(subject->gpu, GPU(health.xids)));
}

void check_other_xids(const struct subject *subject)
{
    judge(subject, json_get(subject->document, DOCUMENT(host.xids)));
}

static void judge_events(const struct subject *subject, const cJSON *events)
{
    const cJSON *event;
    cJSON_ArrayForEach (event, events) {
        const char *name = json_text(event, LOG_EVENT(event));
        const char *line = json_text(event, LOG_EVENT(line));
        if (text_has_word(LOG_HANG " " LOG_RESET, name))
            continue;
        raise_finding(subject,
                      "The driver has logged a fault that no job causes (%s%s%s). Power-cycle the node "
                      "unless that was done since; if it recurs, send the line to the vendor.",
                      name, line ? ": " : "", line ? line : "");
        return;
    }
}

void check_logged_faults(const struct subject *subject)
{
    judge_events(subject, subject->gpu   ? json_get(subject->gpu, GPU(health.log_events))
                          : subject->nic ? json_get(subject->nic, NIC(log_events))
                                         : json_get(subject->document, DOCUMENT(host.log_events)));
}
