/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_VALUE_SHOW_SHOW_H
#define PERF_VALUE_SHOW_SHOW_H

#include "util/value/show/builder.h"

/* @value as its type suggests. */
struct display *show_value(struct builder *builder, struct value value);

/* @count elements from @first on. Bytes are shown as text. */
struct display *show_counted(struct builder *builder, struct value first, const struct expr *count);

#endif
