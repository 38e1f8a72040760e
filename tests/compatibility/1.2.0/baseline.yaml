baseline: 1
profiles:
  - name: every-node
    expect:
      gpus.driver.version: {min: 570.124.06, max: 590}
      gpus.memory_bytes: {min: 78 GiB}
      gpus.settings.ecc: yes
      gpus.health.remapped_rows: {max: 8}
      gpus.settings.compute_mode: {not: [prohibited]}
  - name: hgx
    match: {host.product: "*HGX*", gpus.driver.version: 580}
    expect:
      summary.gpu_count: 8
      gpus.model: nvidia h100 80gb hbm3
      sources.cuda.devices.attributes.CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR: {min: 9}
      gpus.vbios_version: {one_of: [96.00.99.00.01, 96.00.DA.00.0C], same: true}
      gpus.links: {count: 18, where: {active: true}}
      gpus.settings.power_limit_milliwatts: {min: 750000, severity: warning}
      nics:
        - {count: 8, where: {ports.state: active, ports.rate_mbps: 400000}}
        - {count: {min: 1}, where: {board_id: MT_0000000838}, expect: {firmware_version: {min: "28.39"}}}
