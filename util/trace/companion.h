/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_TRACE_COMPANION_H
#define PERF_TRACE_COMPANION_H

#include "util/trace/carriers.h"

/* Has handlers of its own among those of a plan. Their records have RECORD_OF_COMPANION. */
struct companion {
	struct error *(*open)(struct companion *companion, struct runtime *runtime);

	/* Once the handlers are attached, or refused. disarm() is due even without it. */
	struct error *(*arm)(struct companion *companion, const struct placed_handlers *placed);
	void (*disarm)(struct companion *companion);

	/* In order of time, among the hits. */
	void (*take)(struct companion *companion, const u8 *record, size_t size);
};

/* In a record's ID. */
#define RECORD_OF_COMPANION 0x80000000U

#endif
