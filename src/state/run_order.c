/* A turn is a lock on the state folder, at the byte whose number is the time. It ends with its process. */
#include "state/run_order.h"

#include <fcntl.h>
#include <unistd.h>

#include "base/clock.h"

#define PATIENCE (10 * INT64_C(1000))

static int folder = -1;
static int64_t started;

void run_order_take(const char *state_folder)
{
    folder = open(state_folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    started = clock_wall();
    if (folder >= 0)
        fcntl(folder, F_OFD_SETLK, &(struct flock){.l_type = F_RDLCK, .l_start = started, .l_len = 1});
}

static bool has_earlier(void)
{
    struct flock earlier = {.l_type = F_WRLCK, .l_len = started};
    return folder >= 0 && fcntl(folder, F_OFD_GETLK, &earlier) == 0 && earlier.l_type != F_UNLCK;
}

int64_t run_order_await(int64_t deadline)
{
    int64_t now = clock_now();
    int64_t half = (deadline - now) / 2;
    while (has_earlier() && clock_pause(10, now + (half < PATIENCE ? half : PATIENCE)))
        continue;
    return started;
}

void run_order_end(void)
{
    if (folder >= 0)
        close(folder);
    folder = -1;
}
