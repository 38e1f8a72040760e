/* gpuinv schema. */
#include "render/schema.h"

#include "cli/command.h"
#include "cli/output.h"

static enum status run_schema(const struct options *options)
{
    const struct format *format = options->format ? options->format : &json_format;
    if (format != &json_format && format != &yaml_format) {
        diagnose("schema writes json or yaml, not %s", format->name);
        return STATUS_USAGE;
    }
    cJSON *schema = schema_make();
    enum status status = output_render(options, format, schema);
    cJSON_Delete(schema);
    return status;
}

const struct command schema_command = {
    "schema", "", 0, 0, GROUP_FORMAT, "print the JSON Schema of the document", run_schema};
