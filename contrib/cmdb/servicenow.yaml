# For /etc/gpuinv/config.yaml: sends a row for each GPU to ServiceNow's Import Set API. See README.md.
post: https://example.service-now.com/api/now/import/u_gpu_import
header: "@/etc/gpuinv/servicenow-header"
transform: /usr/local/share/gpuinv/cmdb/servicenow.jq
accept: >-
  .result | length > 0 and all(.[];
  .status == "inserted" or .status == "updated" or
  .status == "error" and (.status_message // "" | contains("gpuinv skipped:")) or
  .status == "ignored" and (.status_message // "" | contains("refused:") | not))
state-dir: /var/lib/gpuinv
if-changed: true
