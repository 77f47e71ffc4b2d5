/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_DISPLAY_TEXT_H
#define PERF_DISPLAY_TEXT_H

#include "util/base/strbuf.h"

/* Any bytes, in quotes, so that they can pose neither as further values nor as commands. */
void format_quoted(const void *bytes, size_t size, struct strbuf *text);

#endif
