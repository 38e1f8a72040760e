# /etc/gpuinv/config.yaml holds this node's settings for gpuinv.
# The keys are the long options of gpuinv(1). A flag on the command line wins over a key.
# As shipped, this file sets nothing, so gpuinv sends nothing.
# After you edit it, check it with "gpuinv push --check".

# These keys apply to every run that takes an inventory.

#node-id: gpu-017
#label:
#  site: east
#  rack: b12
#expect-gpus: 8
#timeout: 60
#driver-root: /run/nvidia/driver

# To check the node against a baseline, add the line "baseline: /etc/gpuinv/baseline.yaml".
# That file must exist. "gpuinv baseline" drafts it, and "gpuinv baseline --validate FILE" checks it.

# These keys choose which findings fail the node. With fail-on, "gpuinv push" exits 1 on a node that fails,
# and 4 on one that is unverified.

#fail-on: [nvlink_down, nic_degraded, pcie_width_degraded]
#ignore:
#  - mixed_vbios
#  - ecc_uncorrectable:0000:3a:00.0

# These keys apply only to "gpuinv push", which the timer and the cron job run.
# Everyone can read this file, so keep each secret in a file of its own.

#post: https://cmdb.example.com/api/nodes/{node_id}
#method: PUT
#token-file: /etc/gpuinv/token
#cacert: /etc/gpuinv/ca.pem
#transform: /etc/gpuinv/cmdb.jq
#accept: .status == "ok"
#state-dir: /var/lib/gpuinv
#if-changed: true
#heartbeat: 24h

#netbox: https://netbox.example.com
#netbox-token-file: /etc/gpuinv/netbox-token
