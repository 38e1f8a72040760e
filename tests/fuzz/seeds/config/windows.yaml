# comment
post: >
  https://[::1]:8443/{node_id}?a=b&key={node_id}#c
token-file: token
header: "@h"
netbox: https://netbox.invalid/
