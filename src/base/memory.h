/* Allocation. Nothing here returns NULL: when memory runs out the process ends with STATUS_OUTPUT.
 * Every result is released with free(). */
#ifndef GPUINV_BASE_MEMORY_H
#define GPUINV_BASE_MEMORY_H

#include <stddef.h>

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define PRINTF_LIKE(position) __attribute__((format(printf, position, (position) + 1)))

_Noreturn void memory_exhausted(void);

/* Zeroed room for count items. */
void *allocate(size_t count, size_t size) __attribute__((returns_nonnull));
void *reallocate(void *old, size_t count, size_t size) __attribute__((returns_nonnull));
/* Makes room for one more item, zeroed, in an array that only this function has sized. */
void *grow(void *array, size_t count, size_t size) __attribute__((returns_nonnull));
char *copy_text(const char *text) __attribute__((returns_nonnull));
char *format_text(const char *format, ...) PRINTF_LIKE(1) __attribute__((returns_nonnull));
/* NULL for NULL. */
char *copy_known(const char *text);

#endif
