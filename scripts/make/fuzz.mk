# SPDX-License-Identifier: GPL-2.0
# The fuzzers of tests/fuzz, in one program for libFuzzer and one that replays inputs without it.

FUZZ_OBJECTS := $(patsubst %.c,$(OUT)/%.o,$(filter-out tests/fuzz/main-%,$(wildcard tests/fuzz/*.c)))

$(OUT)/tests/fuzz/libfuzzer: PERF_LDFLAGS += -fsanitize=fuzzer

$(OUT)/tests/fuzz/libfuzzer $(OUT)/tests/fuzz/replay: $(OUT)/tests/fuzz/%: \
		$(OUT)/tests/fuzz/main-%.o $(FUZZ_OBJECTS) $(LIBRARY) $(EXTRA_ARCHIVES)
	@echo "  LINK    $@"
	@$(LINK) -o $@ $^ $(PERF_LIBS)
