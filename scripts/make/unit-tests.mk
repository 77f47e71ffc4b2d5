# SPDX-License-Identifier: GPL-2.0
# One program for each file of tests/unit, on the kernel's kselftest harness.

UNIT_TESTS := $(patsubst %.c,$(OUT)/%,$(wildcard tests/unit/*.c))
HARNESS_CPPFLAGS = -isystem $(shell scripts/kernel-source)/tools/testing/selftests

.PHONY: unit-tests
unit-tests: $(UNIT_TESTS)

$(UNIT_TESTS): $(OUT)/%: %.c $(LIBRARY) $(EXTRA_ARCHIVES)
	@echo "  TEST    $<"
	@mkdir -p $(@D)
	@$(COMPILE) $(HARNESS_CPPFLAGS) -O0 -Wno-sign-compare -Wno-missing-prototypes \
		$(PERF_LDFLAGS) -o $@ $< $(LIBRARY) $(EXTRA_ARCHIVES) $(PERF_LIBS)
