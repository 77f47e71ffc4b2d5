/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_CODE_EXPOSURE_H
#define PERF_CODE_EXPOSURE_H

#include "util/code/routine.h"

/* Whether a pointer may reach any of the @size bytes at @offset from the CFA. */
bool routine__exposes(struct routine *routine, s64 offset, u64 size);

/* Whether that byte may have been written when the code first comes to the node @probe. */
bool routine__may_have_set(struct routine *routine, u32 probe, s64 offset);

#endif
