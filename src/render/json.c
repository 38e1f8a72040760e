/* JSON. */
#include "render/format.h"

static void render_json(const cJSON *document, enum json_layout layout, struct buffer *out)
{
    json_print(document, layout, out);
    buffer_add(out, "\n");
}

const struct format json_format = {"json", "application/json", render_json};
