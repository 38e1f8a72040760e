/* Parsing a record of the kernel's log. A job chooses its own name, which these lines quote, so everything is
 * matched from the start of the message. */
#include "sources/kernel_log/line.h"

#include "base/text.h"
#include "document/document.h"

#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define DIGITS "0123456789"

static bool take(const char **at, const char *word)
{
    bool is_there = text_starts(*at, word);
    *at += is_there ? strlen(word) : 0;
    return is_there;
}

static bool take_number(const char **at, uint64_t *number)
{
    enum {
        LONGEST = 18
    };
    size_t length = strspn(*at, DIGITS);
    *number = strtoull(*at, NULL, 10);
    *at += length;
    return length && length <= LONGEST;
}

/* "PRIORITY,SEQUENCE,MICROSECONDS,FLAGS;". The kernel keeps facility 0, the priorities below 8, to itself. */
static bool take_heading(const char **at, struct log_line *line)
{
    uint64_t priority;
    uint64_t sequence;
    if (!take_number(at, &priority) || priority >= 8 || !take(at, ",") || !take_number(at, &sequence) ||
        !take(at, ",") || !take_number(at, &line->microseconds))
        return false;
    *at += strcspn(*at, ";");
    return take(at, ";");
}

/* "PCI:0000:3b:00): ". Old drivers lack "PCI:", a switch has a function, and MIG adds its instance. */
static bool take_address(const char **at, struct address *address)
{
    take(at, "PCI:");
    int length = (int)strspn(*at, DIGITS "abcdefABCDEF:.");
    char text[32];
    snprintf(text, sizeof text, "%.*s%s", length, *at, memchr(*at, '.', (size_t)length) ? "" : ".0");
    *at += strcspn(*at, ")");
    return address_parse(text, address) && take(at, "): ");
}

/* The mark stands after the name of the process, so the last one counts. */
static enum xid_mark find_last_mark(const char *text)
{
    enum xid_mark mark = XID_UNMARKED;
    for (; (text = strchr(text, ' ')); text++)
        mark = text_starts(text, " Fatal ")      ? XID_FATAL
               : text_starts(text, " Nonfatal ") ? XID_NONFATAL
                                                 : mark;
    return mark;
}

/* Each phrase is longer than the name of a process can be. They are those of Linux 6.12. */
static const struct {
    const char *driver;
    const char *pattern;
    const char *event;
} phrases[] = {
    {"amdgpu", "*uncorrectable hardware error*", "uncorrectable_error"},
    {"amdgpu", "*RAS records:* exceed threshold*", "too_many_bad_pages"},
    {"amdgpu", "*device lost from bus*", "lost_from_bus"},
    {"amdgpu", "*GPU over temperature range*", "overheated"},
    {"amdgpu", "*Fatal error during GPU init*", "start_failed"},
    {"amdgpu", "*ASIC reset failed with error*", "reset_failed"},
    {"amdgpu", "*GPU Recovery Failed*", "reset_failed"},
    {"amdgpu", "*GPU reset(*) succeeded!*", LOG_RESET},
    {"amdgpu", "*qcm fence wait loop timeout expired*", LOG_HANG},
    {"amdgpu", "*ring * timeout, signaled seq=*", LOG_HANG},
    {"i915", "*GPU HANG: ecode *", LOG_HANG},
    {"i915", "* reset request timed out*", "reset_failed"},
    {"i915", "*Failed to reset chip*", "reset_failed"},
    {"i915", "*, declaring it wedged*", "wedged"},
    {"i915", "*GuC initialization failed*", "start_failed"},
    {"xe", "*Xe has declared device * as wedged*", "wedged"},
    {"xe", "*GT[0-9]: reset failed (*", "reset_failed"},
    {"xe", "*GuC init failed with*", "start_failed"},
    {"xe", "*Engine reset: engine_class=*", LOG_HANG},
    {"mlx5_core", "*health recovery failed*", "firmware_failed"},
    {"mlx5_core", "*device's health compromised*", "firmware_failed"},
    {"mlx5_core", "*High temperature on sensors*", "overheated"},
    {"mlx5_core", "*Port module event?error?: *", "transceiver_failed"},
};

/* "DRIVER 0000:3b:00.0: TEXT" */
static bool parse_event(const char *at, struct log_line *line)
{
    char driver[16];
    char address[24];
    int length = 0;
    if (sscanf(at, "%15s %23[0-9a-f:.]%n", driver, address, &length) != 2)
        return false;
    address[strlen(address) - 1] = '\0';
    for (size_t i = 0; i < COUNT(phrases) && !line->event; i++)
        if (text_equal(driver, phrases[i].driver) && fnmatch(phrases[i].pattern, at + length, 0) == 0)
            line->event = phrases[i].event;
    return line->event && address_parse(address, &line->address);
}

/* "changed from 0x0 (None) to 0x2 (Node Reboot Required)". Recovering an IMEX domain, 5, harms no GPU. */
static enum xid_mark mark_recovery_action(const char *text)
{
    return !text_contains(text, ") to 0x")                                        ? XID_UNMARKED
           : text_contains(text, ") to 0x0 ") || text_contains(text, ") to 0x5 ") ? XID_NONFATAL
                                                                                  : XID_FATAL;
}

bool log_line_parse(const char *record, struct log_line *line)
{
    enum {
        FIRST_MARKED = 144,
        LAST_MARKED = 150,
        RECOVERY_ACTION = 154
    };
    const char *at = record;
    uint64_t number;
    *line = (struct log_line){0};
    if (!take_heading(&at, line))
        return false;
    line->message = at;
    line->is_of_switch = take(&at, "nvidia-nvswitch");
    if (line->is_of_switch ? !take_number(&at, &number) || !take(&at, ": SXid (") : !take(&at, "NVRM: Xid ("))
        return parse_event(line->message, line);
    if (!take_address(&at, &line->address) || !take_number(&at, &line->code))
        return false;
    if (line->is_of_switch)
        line->mark = take(&at, ", Fatal,")       ? XID_FATAL
                     : take(&at, ", Non-fatal,") ? XID_NONFATAL
                                                 : XID_UNMARKED;
    else if (line->code == RECOVERY_ACTION)
        line->mark = mark_recovery_action(at);
    else
        line->mark =
            line->code >= FIRST_MARKED && line->code <= LAST_MARKED ? find_last_mark(at) : XID_UNMARKED;
    return !line->is_of_switch || !(take(&at, ", Severity ") || take(&at, ", Data "));
}
