# SPDX-License-Identifier: GPL-2.0
# Forwards every goal to Makefile.perf.

.PHONY: forward $(MAKECMDGOALS)

forward:
	@$(MAKE) --no-print-directory -f Makefile.perf $(MAKECMDGOALS)

$(MAKECMDGOALS): forward
	@:
