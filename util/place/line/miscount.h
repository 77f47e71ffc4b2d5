/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_PLACE_LINE_MISCOUNT_H
#define PERF_PLACE_LINE_MISCOUNT_H

/* Why the hits may differ from the passes through the line. */
enum miscount {
	MISCOUNT_REPEATS = 1,  /* a pass can meet a probe again, or a second one */
	MISCOUNT_SHARED = 2,   /* other paths join at the probed instruction */
	MISCOUNT_UNROLLED = 4, /* one instruction may stand for several passes */
	MISCOUNT_BYPASSED = 8, /* some passes have left no trace */
	MISCOUNT_HOISTED = 16, /* it comes before a test that decides whether it runs */
	MISCOUNT_LOOP = 32,    /* a whole loop lies on it, whose turns one probe cannot count */
	MISCOUNT_FOLDED = 64,  /* some inlined copies may have left no trace */
};

#endif
