/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_PLACE_GO_H
#define PERF_PLACE_GO_H

#include "util/place/place.h"

/* Marks the symbol of a function that is called as assembly code is. */
#define GO_ASSEMBLY_SUFFIX ".abi0"

/* Whether the Go toolchain made it, or a part of it. */
bool is_go_program(const struct target *target);

/* Whether the code at @site runs on a goroutine's stack, unlike the C parts of a Go program. */
bool is_go_code(struct target *target, struct site site);

/* @site, or a later one that does as well if the runtime can make Go code run @site twice. */
struct site skip_go_restart(struct target *target, struct site site);

/* The first instruction that each call of a Go function runs exactly once. */
struct error *find_go_entry(struct target *target, const struct symbol *function,
			    struct site *entry);

#endif
