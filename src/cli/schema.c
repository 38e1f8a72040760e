/* gpuinv schema. */
#include "render/schema.h"

#include "cli/command.h"
#include "cli/output.h"

static enum status run_schema(const struct options *options)
{
    const struct format *format = options->format ? options->format : &json_format;
    cJSON *schema = schema_make();
    enum status status = output_render(options, format, schema);
    cJSON_Delete(schema);
    return status;
}

const struct command schema_command = {"schema",
                                       "",
                                       0,
                                       0,
                                       GROUP_FORMAT,
                                       "print the JSON Schema of the document",
                                       run_schema,
                                       "json or yaml",
                                       .example = "schema -o gpuinv.schema.json"};
