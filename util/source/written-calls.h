/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_SOURCE_WRITTEN_CALLS_H
#define PERF_SOURCE_WRITTEN_CALLS_H

#include "util/base/vec.h"

/*
 * How often the C or C++ function that starts at @line of @lines calls @name. Calls under #if do
 * not count, nor do "p->name()", "x.name()" and "Base::name()", which are other functions as a
 * rule.
 */
size_t count_written_calls(const struct strings *lines, int line, const char *name);

#endif
