# The timer or the cron job, never both.

- name: Turn the timer on or off
  ansible.builtin.systemd:
    name: gpuinv.timer
    enabled: "{{ gpuinv_scheduler == 'systemd' }}"
    state: "{{ 'started' if gpuinv_scheduler == 'systemd' else 'stopped' }}"
  when: gpuinv_systemd.stat.exists or gpuinv_scheduler == 'systemd'

- name: Install the cron job
  ansible.builtin.copy:
    src: "{{ gpuinv_prefix }}/share/gpuinv/cron/gpuinv"
    remote_src: true
    dest: /etc/cron.d/gpuinv
    owner: root
    group: root
    mode: "0644"
  when: gpuinv_scheduler == 'cron'

- name: Remove the cron job
  ansible.builtin.file:
    path: /etc/cron.d/gpuinv
    state: absent
  when: gpuinv_scheduler != 'cron'
