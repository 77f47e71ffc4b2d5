# SPDX-License-Identifier: GPL-2.0
# The programs that only tests run.

# One for each file of tests/unit, on the kernel's kselftest harness.
UNIT_TESTS := $(patsubst %.c,$(OUT)/%,$(wildcard tests/unit/*.c))
HARNESS_CPPFLAGS = -isystem $(shell $(FIND_KERNEL_SOURCE))/tools/testing/selftests

# One for each file of tests/tools.
TEST_TOOLS := $(patsubst %.c,$(OUT)/%,$(wildcard tests/tools/*.c))

# All the fuzzers, in one program for libFuzzer and one that replays inputs without it.
FUZZERS := $(OUT)/tests/fuzz/libfuzzer $(OUT)/tests/fuzz/replay
FUZZ_OBJECTS := $(patsubst %.c,$(OUT)/%.o,$(filter-out tests/fuzz/main-%,$(wildcard tests/fuzz/*.c)))

EXTRA_PRODUCTS += $(UNIT_TESTS) $(TEST_TOOLS) $(FUZZERS)

.PHONY: check unit-tests
check: all
	+@tests/run --as-is

unit-tests: $(UNIT_TESTS)

$(UNIT_TESTS): $(OUT)/%: %.c $(LIBRARY) $(EXTRA_ARCHIVES)
	@echo "  TEST    $<"
	@mkdir -p $(@D)
	@$(COMPILE) $(HARNESS_CPPFLAGS) -O0 -Wno-sign-compare -Wno-missing-prototypes \
		$(PERF_LDFLAGS) -o $@ $< $(LIBRARY) $(EXTRA_ARCHIVES) $(PERF_LIBS)

$(TEST_TOOLS): $(OUT)/%: $(OUT)/%.o $(LIBRARY) $(EXTRA_ARCHIVES)
	@echo "  LINK    $@"
	@$(LINK) -o $@ $^ $(PERF_LIBS)

$(OUT)/tests/fuzz/libfuzzer: PERF_LDFLAGS += -fsanitize=fuzzer

$(FUZZERS): $(OUT)/tests/fuzz/%: $(OUT)/tests/fuzz/main-%.o $(FUZZ_OBJECTS) $(LIBRARY) $(EXTRA_ARCHIVES)
	@echo "  LINK    $@"
	@$(LINK) -o $@ $^ $(PERF_LIBS)
