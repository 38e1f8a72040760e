# Which nodes does a security bulletin concern? Each driver branch has its own fixed version. These are only examples.
#   gpuinv fleet archive --baseline bulletin.yaml --where findings.code=baseline_mismatch --format hostlist
baseline: 1
profiles:
  - name: branch-580
    match: {gpus.vendor: NVIDIA, gpus.driver.version: 580}
    expect: {gpus: {where: {vendor: NVIDIA}, expect: {driver.version: {min: 580.95.05}}}}
  - name: branch-570
    match: {gpus.vendor: NVIDIA, gpus.driver.version: 570}
    expect: {gpus: {where: {vendor: NVIDIA}, expect: {driver.version: {min: 570.195.03}}}}
  - name: branches-without-a-fix
    match: {gpus.vendor: NVIDIA, gpus.driver.version: {max: 579, not: 570}}
    expect: {gpus: {where: {vendor: NVIDIA}, expect: {driver.version: {min: 580.95.05}}}}
  - name: not-concerned
    match: {host.id: "*"}
    expect: {}
