# Sets up gpuinv: its files if a tarball is given, its config, its schedule and its fact. It needs no gathered facts.

- name: Look for systemd
  ansible.builtin.stat:
    path: /run/systemd/system
  register: gpuinv_systemd

- name: Install
  ansible.builtin.import_tasks: install.yml
  when: gpuinv_tarball is truthy

- name: Look for gpuinv
  ansible.builtin.stat:
    path: "{{ item }}/bin/gpuinv"
    get_checksum: false
  loop: "{{ gpuinv_prefixes }}"
  register: gpuinv_search

- name: Note where gpuinv is, or where the tarball would put it under --check
  vars:
    gpuinv_found: "{{ gpuinv_search.results | selectattr('stat.exists') | map(attribute='item') | list }}"
  ansible.builtin.set_fact:
    gpuinv_installed: "{{ gpuinv_found | length > 0 }}"
    gpuinv_prefix: "{{ (gpuinv_found + ['/usr/local']) | first }}"

- name: Check that the role can go on
  ansible.builtin.assert:
    that: "item.holds"
    fail_msg: "{{ item.otherwise }}"
    quiet: true
  loop:
    - holds: "{{ gpuinv_installed or (ansible_check_mode and gpuinv_tarball is truthy) }}"
      otherwise: "gpuinv is under none of {{ gpuinv_prefixes | join(', ') }}: install its package first, or set gpuinv_tarball"
    - holds: "{{ gpuinv_scheduler in ['systemd', 'cron', 'none'] }}"
      otherwise: "gpuinv_scheduler is none of systemd, cron, none"
    - holds: "{{ not gpuinv_baseline or gpuinv_baseline is string }}"
      otherwise: "gpuinv_baseline must be the name of a file, not its content"

# What Ansible has already read as a number or as data cannot be turned back into the same text.
- name: Check that the secrets are text
  ansible.builtin.assert:
    that: gpuinv_secrets[item] | string == gpuinv_secrets[item]
    fail_msg: "The secret {{ item }} is not text: put it in quotes, or end its template with '| string'"
    quiet: true
  loop: "{{ gpuinv_secrets | list }}"

- name: Configure
  ansible.builtin.import_tasks: config.yml

- name: Schedule
  ansible.builtin.import_tasks: schedule.yml
  when: gpuinv_installed

- name: Install the fact
  ansible.builtin.import_tasks: fact.yml
  when: gpuinv_installed
