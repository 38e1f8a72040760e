/* The lines in the kernel's log that tell of trouble with a GPU, an NVSwitch or a NIC. */
#ifndef GPUINV_SOURCES_KERNEL_LOG_LINE_H
#define GPUINV_SOURCES_KERNEL_LOG_LINE_H

#include "base/address.h"

enum xid_mark {
    XID_UNMARKED,
    XID_NONFATAL,
    XID_FATAL,
};

struct log_line {
    const char *event; /* NULL for an Xid or SXid */
    bool is_of_switch;
    struct address address;
    uint64_t code;
    enum xid_mark mark;
    uint64_t microseconds; /* since boot */
    const char *message;   /* points into the record */
};

/* Reads one record in the format of /dev/kmsg. False for any other line, for one that a program wrote to the
 * log, and for the lines of detail that follow an SXid. */
bool log_line_parse(const char *record, struct log_line *line);

#endif
