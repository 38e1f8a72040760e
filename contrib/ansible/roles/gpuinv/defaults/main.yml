# What a play or an inventory can set.

# The portable tarball on the control node, to unpack in /usr/local. Without it, gpuinv must be installed already.
gpuinv_tarball: ""

# The content of /etc/gpuinv/config.yaml. Keys are gpuinv's long option names.
gpuinv_config: {}

# A baseline file on the control node. It becomes /etc/gpuinv/baseline.yaml, which the config's "baseline" then names.
gpuinv_baseline: ""

# Secrets by file name, such as {token: "{{ vault_cmdb_token | string }}"}. Each becomes /etc/gpuinv/NAME, for root alone.
gpuinv_secrets: {}

# systemd, cron or none. The one that is not chosen is turned off.
gpuinv_scheduler: "{{ 'systemd' if gpuinv_systemd.stat.exists else 'cron' }}"

# Whether ansible_local.gpuinv is installed.
gpuinv_fact: true

# Where to look for the installed gpuinv; the first that has it counts.
gpuinv_prefixes: [/usr/local, /usr]
