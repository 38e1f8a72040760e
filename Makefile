# Builds build/gpuinv. "make help" lists the targets.

PREFIX ?= /usr/local
BINDIR ?= $(PREFIX)/bin
DATADIR ?= $(PREFIX)/share
BUILD ?= build

# A caller's CFLAGS and LDFLAGS replace these defaults; what the code needs is in the REQUIRED_ variables.
CFLAGS ?= -O2 -g -U_FORTIFY_SOURCE -D_FORTIFY_SOURCE=2 -fstack-protector-strong -fstack-clash-protection -fPIE
LDFLAGS ?= -pie -Wl,-z,relro,-z,now
REQUIRED_CPPFLAGS := -D_GNU_SOURCE -D_FILE_OFFSET_BITS=64 -Isrc
REQUIRED_CFLAGS := -std=c11 -Wall -Wextra
REQUIRED_LIBS := -lcjson -lyaml -lmd -lz -ldl -pthread
COMPILE = $(CC) $(REQUIRED_CPPFLAGS) $(CPPFLAGS) $(REQUIRED_CFLAGS) $(CFLAGS)

VERSION := $(shell sed -n 's/.*GPUINV_VERSION "\(.*\)"/\1/p' src/base/version.h)
SCHEMA := schema/gpuinv-1.schema.json
BASELINE_SCHEMA := schema/baseline-1.schema.json
SOURCES := $(sort $(shell find src -name "*.c"))
OBJECTS := $(SOURCES:%.c=$(BUILD)/%.o)
LIBRARY_OBJECTS := $(filter-out $(BUILD)/src/main.o,$(OBJECTS))

.PHONY: all install uninstall schema clean help
.DELETE_ON_ERROR:

all: $(BUILD)/gpuinv ## build the program; needs no CUDA toolkit, and installs nothing

$(BUILD)/gpuinv: $(OBJECTS)
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(REQUIRED_LIBS) $(LDLIBS)

$(BUILD)/%.o: %.c
	@mkdir -p $(@D)
	$(COMPILE) -MMD -MP -c -o $@ $<

$(BUILD)/src/report/page.o: $(wildcard src/report/page/*)

install:: $(BUILD)/gpuinv ## install under DESTDIR and PREFIX
	install -D -m 755 $(BUILD)/gpuinv "$(DESTDIR)$(BINDIR)/gpuinv"
	install -D -m 644 -t "$(DESTDIR)$(DATADIR)/gpuinv" $(SCHEMA) $(BASELINE_SCHEMA)

uninstall:: ## remove what install put there
	rm -f "$(DESTDIR)$(BINDIR)/gpuinv" $(foreach name,$(notdir $(SCHEMA) $(BASELINE_SCHEMA)),"$(DESTDIR)$(DATADIR)/gpuinv/$(name)")

schema: $(BUILD)/gpuinv ## regenerate the schemas, the OpenSearch template and the generated parts of the manual
	$(BUILD)/gpuinv schema -o $(SCHEMA)
	$(BUILD)/gpuinv baseline --no-config --schema -o $(BASELINE_SCHEMA)
	$(PYTHON) contrib/opensearch/make-template.py $(SCHEMA) >contrib/opensearch/index-template.json
	$(TEST_ENVIRONMENT) $(PYTHON) tests/support/manual.py

clean: ## remove everything that was built
	rm -rf $(BUILD)

help: ## list the targets
	@sed -n 's/^\([a-z0-9-]*\):.*## \(.*\)/\1|\2/p' $(MAKEFILE_LIST) | awk -F'|' '{ printf "  %-18s %s\n", $$1, $$2 }'

include $(sort $(wildcard tests/*.mk contrib/*.mk))
-include $(OBJECTS:.o=.d)
