# SPDX-License-Identifier: GPL-2.0
# Programs that shell tests run, one for each file of tests/tools.

$(patsubst %.c,$(OUT)/%,$(wildcard tests/tools/*.c)): $(OUT)/%: $(OUT)/%.o $(LIBRARY) $(EXTRA_ARCHIVES)
	@echo "  LINK    $@"
	@$(LINK) -o $@ $^ $(PERF_LIBS)
