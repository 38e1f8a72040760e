/* The fleet as an inventory file for Ansible. */
#ifndef GPUINV_FLEET_ANSIBLE_H
#define GPUINV_FLEET_ANSIBLE_H

#include "fleet/roll_up.h"

/* Every node is in it, and those that are picked are in gpu_picked. A name that Ansible would misread is
 * added to omitted instead. The caller owns the result. */
cJSON *ansible_make_inventory(const struct fleet *fleet, const struct roll_up_settings *settings,
                              cJSON *omitted);

#endif
