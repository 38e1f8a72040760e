/* Finding documents in whatever JSON or YAML wraps them.
 *
 * A document is any value for which read_is_document holds, at any depth: under a key, in a list, or in a
 * string whose text is JSON or YAML itself, as a command's captured output is. Nothing inside a document is
 * searched. A document that a wrapper holds twice running counts once. */
#ifndef GPUINV_DOCUMENT_READ_UNWRAP_H
#define GPUINV_DOCUMENT_READ_UNWRAP_H

#include "document/read/values.h"

struct place {
    size_t line;   /* on which the outermost value starts */
    size_t number; /* of the document within that value, from 1 */
};

struct unwrapper;

/* The values must outlast the unwrapper. */
struct unwrapper *unwrapper_open(struct values *values, enum read_extent extent);
/* As values_next, with unchecked documents for values. A value that holds none is VALUE_STRAY. */
enum value_result unwrapper_next(struct unwrapper *unwrapper, cJSON **document, struct place *place,
                                 struct error *error);
void unwrapper_close(struct unwrapper *unwrapper);

/* The Ansible fact leaves an error in the document's place when gpuinv fails, which is found as a document
 * is. Returns its text; NULL for any other value. */
const char *unwrap_fact_error(const cJSON *value);

#endif
