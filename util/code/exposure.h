/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_CODE_EXPOSURE_H
#define PERF_CODE_EXPOSURE_H

#include "util/code/routine.h"

/* Whether a pointer may reach any of the @size bytes at @offset from the CFA. */
bool routine__exposes(struct routine *routine, s64 offset, u64 size);

#endif
