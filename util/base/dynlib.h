/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_BASE_DYNLIB_H
#define PERF_BASE_DYNLIB_H

#include "util/base/error.h"

/*
 * Libraries that few commands need are loaded when one does: linking them all would cost more
 * than a whole query. A user declares a struct of DYNLIB_POINTER()s and binds each by name.
 */
/* clang-format off */
#define DYNLIB_POINTER(function) typeof(function) *function /* NOLINT(bugprone-macro-parentheses) */
#define DYNLIB_BIND(table, function) { #function, (void **)&(table)->function }
/* clang-format on */

struct dynlib_binding {
	const char *name;
	void **pointer;
};

/* The library stays loaded until the process ends. */
struct error *dynlib__load(const char *soname, const struct dynlib_binding *bindings, size_t count);

#endif
