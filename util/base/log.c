// SPDX-License-Identifier: GPL-2.0
#include "util/base/log.h"

#include <stdio.h>

#include "util/base/message.h"

int log_level;

void pr_debug(const char *format, ...)
{
	STRBUF(text);
	STRBUF(safe);
	va_list args;

	if (log_level < 1)
		return;
	va_start(args, format);
	message__vaddf(&text, format, args);
	va_end(args);
	strbuf__add_printable(&safe, strbuf__str(&text), "\n\t");
	fputs(strbuf__str(&safe), stderr);
}
