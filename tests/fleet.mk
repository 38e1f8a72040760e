# The benchmarks of saved documents, and the tests against real peers.

DUCKDB := $(abspath $(BUILD))/duckdb/bin/duckdb

.PHONY: bench-fleet bench-archive bench-history test-integration

$(DUCKDB):
	micromamba create --yes --quiet --prefix $(abspath $(@D)/..) --override-channels --channel conda-forge duckdb-cli

bench-fleet: $(BUILD)/gpuinv $(BUILD)/bench/measure $(BUILD)/bench/read $(DUCKDB) fakes
	$(TEST_ENVIRONMENT) DUCKDB=$(DUCKDB) PYTHONPATH=tests/support $(PYTHON) tests/bench/fleet.py

bench-archive: $(BUILD)/gpuinv $(BUILD)/bench/measure $(DUCKDB) fakes
	$(TEST_ENVIRONMENT) DUCKDB=$(DUCKDB) PYTHONPATH=tests/support $(PYTHON) tests/bench/archive.py

bench-history: $(BUILD)/gpuinv $(BUILD)/bench/measure fakes
	$(TEST_ENVIRONMENT) PYTHONPATH=tests/support $(PYTHON) tests/bench/history.py

$(BUILD)/slurm-nvml/gpu_nvml.so: tests/integration/slurm-nvml-plugin
	$< $(@D)

test-integration: $(BUILD)/slurm-nvml/gpu_nvml.so $(BUILD)/fakes/nvml_for_slurm.so
test-integration: $(BUILD)/gpuinv fakes ## against a kernel under QEMU, nginx, Slurm, OpenSearch, Kubernetes and promtool; needs root and micromamba
	$(PYTEST) tests/integration $(PYTEST_FLAGS)
