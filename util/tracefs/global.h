/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_TRACEFS_GLOBAL_H
#define PERF_TRACEFS_GLOBAL_H

#include "util/place/place.h"
#include "util/syntax/definition.h"

/*
 * A uprobe's "@+N" means the memory at the probe's run-time address, less its file offset, plus N.
 * But Linux 4.20 to 7.1 adds N twice, unless a stable update has fixed it. So these functions
 * rewrite it in a form that every kernel reads alike. For a probe at the offset 0x1100:
 *
 *	@+0x4010  ->  +12048(%ip)
 */

/* Whether any operand of @definition still has that form. */
bool reads_at_file_offset(const struct definition *definition);

/* Rewrites each "@+N" as "+DISTANCE(%ip)" where that is possible. It needs only @definition. */
void count_globals_from_ip(struct arena *arena, const struct arch *arch,
			   struct definition *definition);

/*
 * The same for a probe at @place, with "@ADDRESS" as a second choice. Fails with EADDRNOTAVAIL if
 * only the kernel's return probe stands in the way.
 */
struct error *anchor_globals(const struct probe_place *place, struct definition *definition);

#endif
