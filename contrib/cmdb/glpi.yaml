# For /etc/gpuinv/config.yaml: sends the node's graphics cards to GLPI as a partial inventory. See README.md.
label:
  glpi-deviceid: gpu001-2026-01-15-09-30-00
post: https://glpi.example.com/front/inventory.php
transform: /usr/local/share/gpuinv/cmdb/glpi.jq
accept: .RESPONSE == "SEND" or .status == "ok"
state-dir: /var/lib/gpuinv
if-changed: true
