# Example: group the nodes by GPU model, and fetch their documents for "gpuinv fleet".

- name: Survey the GPUs
  hosts: all
  become: true
  gather_facts: false
  vars:
    documents: "{{ gpuinv_documents | default(lookup('ansible.builtin.env', 'PWD') ~ '/documents') }}"
    fact: "{{ ansible_local.gpuinv | default({}) }}"
    # A card whose driver is down goes by the model that it was last known to have.
    gpus: "{{ fact.gpus | default([]) }}"
    models: >-
      {{ (gpus | selectattr('last_known.model', 'defined') | map(attribute='last_known.model') | list
          + gpus | rejectattr('last_known.model', 'defined') | map(attribute='model') | select('defined') | list)
         | unique | list }}
  tasks:
    - name: Read the local facts
      ansible.builtin.setup:
        gather_subset: ["!all", "!min", local]
        fact_path: "{{ gpuinv_fact_path | default('/etc/ansible/facts.d') }}"

    - name: Group by model, as in gpu_nvidia_h100_80gb_hbm3
      ansible.builtin.group_by:
        key: "gpu_{{ item | lower | regex_replace('[^a-z0-9]+', '_') | trim('_') }}"
        parents: [gpu_nodes]
      loop: "{{ models }}"
      changed_when: false

    - name: Tell "no GPUs" from "could not look"
      ansible.builtin.group_by:
        key: "{{ 'gpu_none' if fact.complete | default(false) else 'gpu_unsure' }}"
      when: not models or not fact.complete
      changed_when: false

    - name: Look for the pause file
      ansible.builtin.stat:
        path: /etc/gpuinv/pause
      register: pause

    # Otherwise the node would be missing from the fleet, or pass there on an earlier survey's document.
    - name: Save the error of a node that could not be looked at
      when: fact.error is defined
      delegate_to: localhost
      become: false
      block:
        - name: Make the folder
          ansible.builtin.file:
            path: "{{ documents }}"
            state: directory

        - name: Save the fact
          ansible.builtin.copy:
            content: "{{ {'ansible_local': {'gpuinv': fact}} | to_json }}"
            dest: "{{ documents }}/{{ inventory_hostname }}.json"

    - name: Fetch a whole, fresh document
      when: fact.gpus is defined and not pause.stat.exists and not ansible_check_mode
      block:
        - name: Make a place for it
          ansible.builtin.tempfile:
            suffix: .json
          register: document
          changed_when: false

        - name: Take the inventory
          ansible.builtin.command:
            argv: ["{{ gpuinv_command | default('gpuinv') }}", --json, -o, "{{ document.path }}"]
          register: inventory
          # With "strict" or "fail-on" in the config, 1 and 4 are verdicts, and the document is whole.
          failed_when: inventory.rc not in [0, 1, 4]
          changed_when: false

        - name: Fetch it
          ansible.builtin.fetch:
            src: "{{ document.path }}"
            dest: "{{ documents }}/{{ inventory_hostname }}.json"
            flat: true
      always:
        - name: Remove the node's copy
          ansible.builtin.file:
            path: "{{ document.path }}"
            state: absent
          when: document.path is defined
          changed_when: false

- name: Show the groups
  hosts: all
  gather_facts: false
  tasks:
    - name: List each group's nodes
      ansible.builtin.debug:
        msg: "{{ groups | dict2items | selectattr('key', 'match', 'gpu_') | items2dict }}"
      run_once: true
