/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_LOWER_MEMBER_OFFSET_H
#define PERF_LOWER_MEMBER_OFFSET_H

#include "util/target/target.h"

/* In the struct @tag, by the DWARF or BTF of @target. @path is "thread.fsbase" or the like. */
bool find_member_offset(struct target *target, const char *tag, const char *path, u64 *offset);

#endif
