// SPDX-License-Identifier: GPL-2.0
#include "util/base/message.h"

#include <stdio.h>

#include "util/base/string.h"

/* How much of the output the first @length bytes of @format make. */
__printf(1, 0) static size_t output_length(const char *format, size_t length, va_list args)
{
	STRBUF(start);
	va_list copy;
	int result;

	strbuf__add_bytes(&start, format, length);
	va_copy(copy, args);
	result = vsnprintf(NULL, 0, strbuf__str(&start), copy);
	va_end(copy);
	return result < 0 ? 0 : result;
}

void message__vaddf(struct strbuf *message, const char *format, va_list args)
{
	const char *conversion = format, *end;
	size_t done = 0;
	STRBUF(raw);

	strbuf__vaddf(&raw, format, args);
	while (strpbrk(raw.text + done, "\n\t") && (conversion = strchr(conversion, '%'))) {
		end = conversion + 1 + strspn(conversion + 1, "-+ #0123456789.*hlz") + 1;
		if ((end[-1] == 's' || end[-1] == 'c') && !starts_with(conversion, "%-s")) {
			size_t first = output_length(format, conversion - format, args),
			       last = output_length(format, end - format, args);

			strbuf__add_bytes(message, raw.text + done, first - done);
			for (done = first; done < last; done++) {
				if (raw.text[done] == '\n' || raw.text[done] == '\t')
					strbuf__addf(message, "\\x%02x", raw.text[done]);
				else
					strbuf__add_char(message, raw.text[done]);
			}
		}
		conversion = end;
	}
	strbuf__add_bytes(message, raw.text + done, raw.length - done);
}

void message__addf(struct strbuf *message, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	message__vaddf(message, format, args);
	va_end(args);
}
