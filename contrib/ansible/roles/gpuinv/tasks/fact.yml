# The local fact, taken from the node's own gpuinv so that their versions agree.

- name: Make the folder of local facts
  ansible.builtin.file:
    path: /etc/ansible/facts.d
    state: directory
    mode: u+rwx
  register: gpuinv_fact_folder
  when: gpuinv_fact | bool

- name: Install the fact
  ansible.builtin.copy:
    src: "{{ gpuinv_prefix }}/share/gpuinv/ansible/gpuinv.fact"
    remote_src: true
    dest: /etc/ansible/facts.d/gpuinv.fact
    owner: root
    group: root
    mode: "0755"
  when: gpuinv_fact | bool and not (ansible_check_mode and gpuinv_fact_folder is changed)

- name: Remove the fact
  ansible.builtin.file:
    path: /etc/ansible/facts.d/gpuinv.fact
    state: absent
  when: not gpuinv_fact | bool
