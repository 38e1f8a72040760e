# /etc/gpuinv/config.yaml. Keys are the long options of gpuinv(1), and flags win over them.
# As shipped it sets nothing, and nothing is sent anywhere.

# These hold for every run.

#node-id: gpu-017
#label:
#  site: east
#  rack: b12
#expect-gpus: 8
#timeout: 60

# These hold only for "gpuinv push", which the timer and the cron job run.
# This file is for everyone to read: secrets go in files of their own.

#post: https://cmdb.example.com/api/nodes/{node_id}
#method: PUT
#token-file: /etc/gpuinv/token
#cacert: /etc/gpuinv/ca.pem
#state-dir: /var/lib/gpuinv
#if-changed: true
#heartbeat: 24h

#netbox: https://netbox.example.com
#netbox-token-file: /etc/gpuinv/netbox-token
