/* Text for people. Nothing that goes through here can steer a terminal. */
#ifndef GPUINV_RENDER_COLUMNS_H
#define GPUINV_RENDER_COLUMNS_H

#include "base/json/json.h"

/* Start with {.width = N}, and add cells row by row. */
struct columns {
    size_t width;
    char **cells;
    size_t count;
};

/* NULL shows as a dash. */
void columns_add(struct columns *columns, const char *text);
/* The same, and frees the text. */
void columns_take(struct columns *columns, char *text);
/* Adds one cell for each word. */
void columns_add_heading(struct columns *columns, const char *words);
/* Appends the aligned rows, and frees the cells. */
void columns_print(struct columns *columns, struct buffer *out);

/* Appends one line; control characters in the arguments are spelt out. */
void print_line(struct buffer *out, const char *format, ...) PRINTF_LIKE(2);
/* A value in short: an enumeration by name, a list with spaces. NULL for NULL. The caller frees it. */
char *show_value(const cJSON *value);
/* Such as "79.6 GiB". The caller frees it. */
char *show_bytes(uint64_t bytes);

/* Such as "400 Gb/s". The caller frees it. */
char *show_rate(uint64_t megabits);
/* A NIC's RDMA device and interfaces, such as "mlx5_0 ib0". The caller frees it. */
char *show_nic_names(const cJSON *nic);

#endif
