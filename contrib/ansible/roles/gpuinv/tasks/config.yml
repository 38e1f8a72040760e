# The config file, and the secrets and the baseline that it names.

- name: Make the config folder
  ansible.builtin.file:
    path: /etc/gpuinv
    state: directory
    owner: root
    group: root
    mode: "0755"

- name: Write the secrets
  ansible.builtin.copy:
    # Unless "string" comes last, Ansible before 2.19 takes a secret that looks like JSON for data, and rewrites it.
    content: "{{ (gpuinv_secrets[item] | string | trim ~ '\n') | string }}"
    dest: "/etc/gpuinv/{{ item }}"
    owner: root
    group: root
    mode: "0600"
  loop: "{{ gpuinv_secrets | list }}"
  no_log: true
  diff: false

# Copied as it is: Ansible's YAML would make 570.1 of the version 570.10.
- name: Write the baseline, if gpuinv accepts it
  ansible.builtin.copy:
    src: "{{ gpuinv_baseline }}"
    dest: /etc/gpuinv/baseline.yaml
    owner: root
    group: root
    mode: "0644"
    validate: "{{ gpuinv_prefix | quote }}/bin/gpuinv baseline --no-config --validate %s"
  when: gpuinv_baseline is truthy

- name: Write the config, if gpuinv accepts it
  vars:
    gpuinv_keys: >-
      {{ (gpuinv_config or {}) | combine({'baseline': '/etc/gpuinv/baseline.yaml'} if gpuinv_baseline else {}) }}
  ansible.builtin.copy:
    content: "# Written by the Ansible role gpuinv.\n{{ gpuinv_keys | to_nice_yaml(indent=2) if gpuinv_keys else '' }}"
    dest: /etc/gpuinv/config.yaml
    owner: root
    group: root
    mode: "0644"
    # With the timer's options. This starts no driver, and writes and sends nothing.
    validate: >-
      {{ gpuinv_prefix | quote }}/bin/gpuinv push --check --config %s
      -o /var/lib/gpuinv/node.json --state-dir /var/lib/gpuinv
