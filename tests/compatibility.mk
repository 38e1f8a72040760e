# Today's program against release 1.0.0, which is built from the history.

RELEASE_COMMIT := db35b701da11e9cc8f17bcc491d641180af25abb
RELEASE := $(abspath $(BUILD))/release-1.0.0

.PHONY: test-compatibility

# Without the history there is no program, and the tests say so.
$(RELEASE)/build/gpuinv:
	if git cat-file -e $(RELEASE_COMMIT) 2>/dev/null; then \
		mkdir -p $(RELEASE) && \
		git archive $(RELEASE_COMMIT) Makefile schema src | tar -x -C $(RELEASE) && \
		$(MAKE) -C $(RELEASE) BUILD=build all; \
	fi

test-compatibility: $(BUILD)/gpuinv $(RELEASE)/build/gpuinv fakes ## take over the config and the queue of release 1.0.0
	RELEASE=$(RELEASE) $(PYTEST_PARALLEL) tests/compatibility $(PYTEST_FLAGS)
