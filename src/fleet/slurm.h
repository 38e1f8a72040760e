/* The node lines of slurm.conf. */
#ifndef GPUINV_FLEET_SLURM_H
#define GPUINV_FLEET_SLURM_H

#include "fleet/fleet.h"

node_describer slurm_describe_node;
/* One line for the picked nodes that are alike. A name that Slurm would misread is added to omitted instead.
 */
void slurm_print_nodes(const struct fleet *fleet, cJSON *omitted, struct buffer *out);

#endif
