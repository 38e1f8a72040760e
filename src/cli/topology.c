/* gpuinv topology: the paths between GPUs and NICs. */
#include "render/topology.h"
#include "cli/command.h"
#include "cli/document.h"
#include "cli/output.h"
#include "document/document.h"

static enum status run_topology(const struct options *options)
{
    /* Only the vendors' own accounts tell of links, so the slow compute APIs are not started. */
    cJSON *document =
        document_obtain(options, ~(sources_in_role(ROLE_COMPUTE) | sources_in_role(ROLE_PORTABLE)));
    if (!document)
        return STATUS_USAGE;
    enum status status;
    if (output_format(options) == &table_format) {
        status = output_stream(options, topology_print, document);
    } else {
        struct long_list paths = topology_open(document);
        status = output_list(options, paths);
        topology_close(paths);
    }
    if (!document_minor_version(document))
        diagnose("the document is from gpuinv 1.0, which recorded neither NICs nor the PCI tree");
    else if (!json_get(document, DOCUMENT(nics)))
        diagnose("NICs are not shown, because they were not looked for or could not be listed");
    cJSON_Delete(document);
    return status;
}

const struct command topology_command = {.name = "topology",
                                         .operands = "",
                                         .groups = GROUP_FORMAT | GROUP_COLLECT | GROUP_FROM | GROUP_NODE,
                                         .help = "the matrix of paths between GPUs and NICs",
                                         .run = run_topology,
                                         .formats = RESULT_FORMATS,
                                         .example = "topology"};
