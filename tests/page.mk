# The page of "fleet --format html": its linters, its tests in browsers, its benchmark and its screenshots.

PAGE_TOOLS := $(abspath $(BUILD))/page-tools
PAGE_MODULES := $(PAGE_TOOLS)/node_modules
PAGE_ENVIRONMENT = NODE_PATH=$(PAGE_MODULES) PYTHONPATH=tests/support

.PHONY: test-page lint-page bench-page screenshots

# Without npm there are no tools, and the tests say so.
$(PAGE_TOOLS)/installed: tests/page/package.json tests/page/package-lock.json
	if command -v npm >/dev/null; then \
		mkdir -p $(@D) && cp $^ $(@D) && \
		npm ci --prefix $(@D) --ignore-scripts --no-audit --no-fund --loglevel error && touch $@; \
	fi

test-page: WORKERS_PER_CORE := 1
test-page: $(BUILD)/gpuinv $(PAGE_TOOLS)/installed ## the HTML report, in Chromium and Firefox; needs Node.js 20 and npm
	$(PAGE_ENVIRONMENT) $(PYTEST_PARALLEL) tests/page $(PYTEST_FLAGS)

lint: lint-page

lint-page: $(PAGE_TOOLS)/installed
	@test -e $< || { echo 'lint-page needs npm' >&2; exit 1; }
	$(PAGE_ENVIRONMENT) $(PAGE_MODULES)/.bin/eslint --config tests/page/eslint.config.js src/report/page tests/page \
		contrib/cmdb tests/integration
	$(PAGE_MODULES)/.bin/tsc --project tests/page
	$(PAGE_MODULES)/.bin/tsc --project tests/page/servicenow

bench-page: $(BUILD)/gpuinv $(PAGE_TOOLS)/installed ## time the HTML report of 10,000 nodes in Chromium
	$(PAGE_ENVIRONMENT) $(TEST_ENVIRONMENT) $(PYTHON) tests/page/fleets.py large $(BUILD)/page/large.html
	$(PAGE_ENVIRONMENT) node tests/page/bench.js $(BUILD)/page/large.html

screenshots: $(BUILD)/gpuinv $(PAGE_TOOLS)/installed ## picture the HTML report of a simulated fleet, in build/page
	$(PAGE_ENVIRONMENT) $(TEST_ENVIRONMENT) $(PYTHON) tests/page/fleets.py showcase $(BUILD)/page/showcase.html
	$(PAGE_ENVIRONMENT) node tests/page/screenshots.js $(BUILD)/page/showcase.html
