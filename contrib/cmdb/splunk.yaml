# For /etc/gpuinv/config.yaml: sends an event for each GPU to Splunk's HTTP Event Collector. See README.md.
post: https://splunk.example.com:8088/services/collector/event
header: "@/etc/gpuinv/splunk-header"
transform: /usr/local/share/gpuinv/cmdb/splunk.jq
# With 24 and 25, Splunk has taken the event and is nearly full.
accept: .code == 0 or .code == 24 or .code == 25
state-dir: /var/lib/gpuinv
