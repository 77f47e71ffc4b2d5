/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_VALUE_SHOW_GO_ERROR_H
#define PERF_VALUE_SHOW_GO_ERROR_H

#include "util/value/show/builder.h"

/* NULL unless @value is Go's interface "error". @show is for what it holds. */
struct display *show_go_error(struct builder *builder, struct value value, show_function show);

#endif
