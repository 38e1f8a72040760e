/* Runs that overlap queue their documents in the order in which they began to collect. A process has one
 * turn. */
#ifndef GPUINV_STATE_RUN_ORDER_H
#define GPUINV_STATE_RUN_ORDER_H

#include <stdint.h>

/* Before collecting. */
void run_order_take(const char *state_folder);
/* Waits for the runs that took theirs earlier, but not for long. Returns when this one did, on clock_wall's
 * clock. */
int64_t run_order_await(int64_t deadline);
void run_order_end(void);

#endif
