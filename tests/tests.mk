# Tests, formatting and linting.

# The distribution's Python, which has the distribution's modules.
PYTHON ?= /usr/bin/python3
SANITIZE := -O1 -g -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer

FAKES := $(addprefix $(BUILD)/fakes/,cuda.so nvml.so icd.so system.so libcurl.so)
TEST_SOURCES := $(sort $(wildcard tests/unit/*.c tests/e2e/*.c tests/support/*.c))
TEST_OBJECTS := $(TEST_SOURCES:%.c=$(BUILD)/%.o)
C_FILES = $(shell find src tests -name '*.[ch]' | sort)
SHELL_FILES = $(shell grep -rlE '^.!.*(/| )(ba)?sh$$|^. shellcheck shell=' .ci contrib tests)
TYPED_PYTHON = $(shell find .ci contrib -name '*.py')

TEST_ENVIRONMENT = BUILD=$(abspath $(BUILD)) GPUINV=$(abspath $(BUILD))/gpuinv TESTS=$(CURDIR)/tests PYTHON=$(PYTHON) \
	ASAN_OPTIONS=abort_on_error=1:handle_segv=0:verify_asan_link_order=0 UBSAN_OPTIONS=print_stacktrace=1
PYTEST = $(TEST_ENVIRONMENT) $(PYTHON) -m pytest
# Many tests wait for a deadline, so there are more workers than cores. WORKERS=0 runs them in one process.
WORKERS_PER_CORE := 3
WORKERS ?= $(shell workers=$$(($(WORKERS_PER_CORE) * $$(nproc))); echo $$((workers < 16 ? workers : 16)))
PYTEST_PARALLEL = $(PYTEST) -n $(if $(CASE),0,$(WORKERS))
MARKS := not slow
JOBS = $(if $(filter -j%,$(MAKEFLAGS)),,-j$(shell nproc))

.PHONY: fakes test test-all test-criterion test-machines test-system test-slow test-sanitize test-threads
.PHONY: transcripts demo demo-cluster fuzz bench bench-collect bench-nics format lint lint-format lint-tidy lint-scripts lint-warnings

# Fakes stand for drivers, so they are built without the program's flags and sanitizers.
$(addprefix $(BUILD)/fakes/,system.so libcurl.so nvml_for_slurm.so): $(BUILD)/fakes/%.so: tests/fakes/%.c
	@mkdir -p $(@D)
	$(CC) $(REQUIRED_CPPFLAGS) $(REQUIRED_CFLAGS) -O2 -shared -fPIC -o $@ $< -ldl

$(BUILD)/fakes/%.so: tests/fakes/%.c tests/fakes/replay.c tests/fakes/replay.h
	@mkdir -p $(@D)
	$(CC) $(REQUIRED_CPPFLAGS) $(REQUIRED_CFLAGS) -O2 -shared -fPIC -Wl,-Bsymbolic -o $@ $(filter %.c,$^) -ldl

fakes: $(FAKES)

$(TEST_OBJECTS): REQUIRED_CPPFLAGS += -Itests

$(BUILD)/criterion: $(TEST_OBJECTS) $(LIBRARY_OBJECTS)
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ -lcriterion $(REQUIRED_LIBS) $(LDLIBS)

test: ## unit, end-to-end, machine and system tests; CASE=name runs one machine alone
	$(MAKE) $(JOBS) all fakes $(if $(CASE),,$(BUILD)/criterion)
	$(if $(CASE),$(MAKE) test-machines,$(MAKE) test-criterion)
	$(if $(CASE),,$(PYTEST_PARALLEL) tests/machines tests/system tests/transcripts -m '$(MARKS)' $(PYTEST_FLAGS))

test-all: ## test, test-slow, test-compatibility, test-sanitize and test-threads
	$(MAKE) test
	$(MAKE) test-slow
	$(MAKE) $(JOBS) test-compatibility
	$(MAKE) test-sanitize
	$(MAKE) test-threads

test-criterion: $(BUILD)/gpuinv $(BUILD)/criterion fakes ## unit and end-to-end tests
	$(TEST_ENVIRONMENT) $(BUILD)/criterion $(CRITERION_FLAGS)

test-machines: $(BUILD)/gpuinv fakes ## every simulated machine; CASE=name picks one
	$(PYTEST_PARALLEL) tests/machines$(if $(CASE),/test_machines.py) $(PYTEST_FLAGS)

test-system: $(BUILD)/gpuinv fakes ## tests with servers and other tools; PYTEST_FLAGS='-k name' picks some
	$(PYTEST_PARALLEL) tests/system -m '$(MARKS)' $(PYTEST_FLAGS)

transcripts: $(BUILD)/gpuinv fakes ## rewrite tests/transcripts/*.txt with what gpuinv says now
	REWRITE_TRANSCRIPTS=1 $(PYTEST) tests/transcripts

test-slow: $(BUILD)/gpuinv fakes ## the system tests that test leaves out: the real Ansible, and long or repeated runs
	$(PYTEST_PARALLEL) tests/system -m slow $(PYTEST_FLAGS)

test-sanitize: WORKERS_PER_CORE := 2
test-sanitize: ## test and test-slow under ASan and UBSan, against the fakes
	$(MAKE) BUILD=$(BUILD)/sanitize CFLAGS='$(SANITIZE)' LDFLAGS= MARKS='not plain' WORKERS=$(WORKERS) test

# Its tests run a plain gpuinv for their documents, and then the one with the sanitizer on those.
test-threads: $(BUILD)/gpuinv fakes ## the commands that use threads, under ThreadSanitizer
	$(MAKE) $(JOBS) BUILD=$(BUILD)/threads CFLAGS='-O1 -g -fsanitize=thread' LDFLAGS= all
	$(PYTEST) tests/threads $(PYTEST_FLAGS)

demo: $(BUILD)/gpuinv fakes ## show a simulated node with eight H100s; needs no GPU
	@$(TEST_ENVIRONMENT) $(PYTHON) tests/support/machine.py hgx-h100 $(BUILD)/demo
	@echo 'SIMULATED: fake drivers replay one recorded H100 eight times. Try $(BUILD)/demo/gpuinv --json'
	@echo
	@$(BUILD)/demo/gpuinv --label simulated=yes

demo-cluster: $(BUILD)/gpuinv fakes ## build the four simulated nodes that docs/start.md uses
	@$(TEST_ENVIRONMENT) $(PYTHON) tests/support/cluster.py $(BUILD)/cluster

# FUZZ_FLAGS=-max_total_time=600 makes a long run. What it learns stays in the build folder.
FUZZERS := $(basename $(notdir $(wildcard tests/fuzz/*.c)))
FUZZ_FLAGS ?= -seed=1 -runs=5000

$(BUILD)/fuzz-questions $(BUILD)/fuzz-baseline: REQUIRED_LIBS += -Wl,--wrap=text_distance
$(BUILD)/fuzz-%: tests/fuzz/%.c $(wildcard tests/fuzz/support/*.c) $(LIBRARY_OBJECTS)
	$(COMPILE) -Itests -fsanitize=fuzzer -o $@ $^ $(REQUIRED_LIBS)

fuzz: ## a short seeded run of each libFuzzer target; FUZZERS=pipe picks one
	$(MAKE) BUILD=$(BUILD)/fuzz CC=clang CFLAGS='$(SANITIZE) -fsanitize=fuzzer-no-link' $(FUZZERS:%=$(BUILD)/fuzz/fuzz-%)
	cd $(BUILD)/fuzz && for name in $(FUZZERS); do \
		mkdir -p corpus/$$name; \
		./fuzz-$$name $(FUZZ_FLAGS) -timeout=20 -close_fd_mask=3 corpus/$$name $(CURDIR)/tests/fuzz/seeds/$$name >$$name.log 2>&1 || \
			{ tail -n 60 $$name.log; exit 1; }; \
		echo "fuzz $$name: $$(grep '^Done' $$name.log)"; \
	done

$(BUILD)/bench/%: tests/bench/%.c
	@mkdir -p $(@D)
	$(COMPILE) $(LDFLAGS) -o $@ $< -ldl -pthread

bench: ## time collection, NICs, fleet, history and the report; needs micromamba, and 2 GB under BUILD
	$(MAKE) bench-collect
	$(MAKE) bench-nics
	$(MAKE) bench-fleet
	$(MAKE) bench-archive
	$(MAKE) bench-history
	$(MAKE) bench-page

bench-collect: $(BUILD)/gpuinv $(BUILD)/bench/floor $(BUILD)/bench/job $(BUILD)/bench/measure fakes
	$(TEST_ENVIRONMENT) PYTHONPATH=tests/support $(PYTHON) tests/bench/collect.py

bench-nics: $(BUILD)/gpuinv $(BUILD)/bench/measure fakes
	$(TEST_ENVIRONMENT) PYTHONPATH=tests/support $(PYTHON) tests/bench/nics.py

format: ## format all C code
	clang-format -i $(C_FILES)

lint: lint-format lint-warnings lint-tidy lint-scripts ## check format, warnings, clang-tidy and scripts

lint-format:
	clang-format --dry-run --Werror $(C_FILES)

lint-warnings:
	for compiler in gcc clang; do \
		$(MAKE) BUILD=$(BUILD)/strict-$$compiler CC=$$compiler \
			CFLAGS='-O2 -D_FORTIFY_SOURCE=2 -Wall -Wextra -Wconversion -Wshadow -Wmissing-prototypes -Werror' all || exit; \
	done

# One file a run: clang-tidy 14 carries its idea of va_list over from one file to the next.
lint-tidy:
	printf '%s\n' $(filter %.c,$(C_FILES)) | \
		xargs -P "$$(nproc)" -I {} clang-tidy --quiet {} -- $(REQUIRED_CPPFLAGS) -Itests $(REQUIRED_CFLAGS) -fno-caret-diagnostics

lint-scripts:
	shellcheck $(SHELL_FILES)
	$(PYTHON) -m flake8 --max-line-length 120 .ci contrib tests
	$(if $(TYPED_PYTHON),$(PYTHON) -m mypy --strict $(TYPED_PYTHON))

-include $(TEST_OBJECTS:.o=.d)
