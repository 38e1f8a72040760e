# conda-forge's newest Ansible. The tests' fixture "ansible" runs it as well as the distribution's.

NEWEST_ANSIBLE := $(BUILD)/ansible/bin/ansible-playbook

# Without micromamba, its tests are skipped.
test-slow test-packages: $(if $(shell command -v micromamba),$(NEWEST_ANSIBLE))

$(NEWEST_ANSIBLE):
	micromamba create --yes --quiet --prefix $(abspath $(@D)/..) --override-channels --channel conda-forge ansible-core
