/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_OPERAND_RAW_H
#define PERF_OPERAND_RAW_H

#include "util/operand/operand.h"
#include "util/syntax/spec.h"

/* An argument in the kernel's own syntax. Only what the kernel would refuse is rewritten. */
struct error *spell_raw(const struct operand_request *request, const char *text,
			struct field *field, enum absence *reason);

/* Whether it names a register or the stack, and so means the instruction that the user chose. */
bool reads_machine_state(const struct probe_argument *argument);

#endif
