/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_BASE_MESSAGE_H
#define PERF_BASE_MESSAGE_H

#include "util/base/strbuf.h"

/*
 * The formatting of errors, warnings and debug output. Only the format may break a line: a newline
 * or a tab in an argument becomes \xNN, so that a name from a file cannot pose as a message of
 * ours. The exception is "%-s", which is for text that is a message already.
 */
__printf(2, 3) void message__addf(struct strbuf *message, const char *format, ...);
__printf(2, 0) void message__vaddf(struct strbuf *message, const char *format, va_list args);

#endif
