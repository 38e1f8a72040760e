# Example: stop the whole run unless every node passes, which it does only if it was seen to match its baseline.

- name: Verify the nodes against the baseline
  hosts: all
  become: true
  gather_facts: false
  any_errors_fatal: true
  tasks:
    - name: Look for the pause file
      ansible.builtin.stat:
        path: /etc/gpuinv/pause
      register: pause

    - name: Stop at a node where no driver may be started
      ansible.builtin.assert:
        that: not pause.stat.exists
        fail_msg: gpuinv is paused on this node; remove /etc/gpuinv/pause first
        quiet: true

    - name: Check the node
      ansible.builtin.command:
        argv:
          # env says why a program does not start. Since 2.19, Ansible does not.
          - env
          - "{{ gpuinv_command | default('gpuinv') }}"
          - check
          # Named here, so that a node without a baseline cannot pass.
          - --baseline
          - "{{ gpuinv_baseline_path | default('/etc/gpuinv/baseline.yaml') }}"
      register: check
      # A rollout often comes here straight from a reboot. gpuinv raises this finding only in the first ten minutes.
      until: not (check.rc == 4 and check.stdout is search('(?m)^fabric_starting[ :]'))
      retries: 65
      delay: 10
      check_mode: false
      changed_when: false
      failed_when: false

    - name: Stop unless it passes
      vars:
        outcomes: {"1": fails, "4": is unverified}
      ansible.builtin.assert:
        that: check.rc == 0
        fail_msg: >-
          The node {{ outcomes[check.rc | string] | default('could not be checked') }}:
          {{ check.stdout or check.stderr or check.msg }}
        quiet: true
