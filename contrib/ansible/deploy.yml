# Example: configure gpuinv on every node. Set gpuinv_config and gpuinv_secrets in the inventory.

- name: Set up gpuinv
  hosts: all
  become: true
  gather_facts: false
  roles: [gpuinv]
