/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_VALUE_RAW_H
#define PERF_VALUE_RAW_H

#include "util/value/reader.h"

/* An argument in the kernel's own syntax. Only what the kernel would refuse is rewritten. */
struct error *read_raw(struct reader *reader, const struct probe_argument *argument,
		       struct reading *reading);

/* Whether it names a register or the stack, and so means the instruction that the user chose. */
bool reads_machine_state(const struct probe_argument *argument);

#endif
