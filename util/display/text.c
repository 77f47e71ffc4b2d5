// SPDX-License-Identifier: GPL-2.0
#include "util/display/text.h"

#include <arpa/inet.h>

#include "util/base/string.h"
#include "util/display/number.h"

void format_quoted(const void *bytes, size_t size, struct strbuf *text)
{
	const char *next = bytes;
	size_t plain = 0;
	STRBUF(escaped);

	while (plain < size && next[plain] >= ' ' && next[plain] <= '~' && next[plain] != '"' &&
	       next[plain] != '\\')
		plain++;
	strbuf__add_char(text, '"');
	if (plain)
		strbuf__add_bytes(text, next, plain);
	for (size_t i = plain; i < size; i++) {
		if (next[i] == '"' || next[i] == '\\')
			strbuf__add_char(&escaped, '\\');
		if (next[i])
			strbuf__add_char(&escaped, next[i]);
		else
			strbuf__add(&escaped, "\\x00");
	}
	strbuf__add_printable(text, strbuf__str(&escaped), "");
	strbuf__add_char(text, '"');
}

static const char *describe_state(struct datum_value value)
{
	if (value.state == DATUM_FAULT)
		return "(fault)";
	if (value.state != DATUM_ABSENT)
		return "(unknown)";
	if (value.reason == ABSENT_FLOAT_REGISTER || value.reason == ABSENT_RESULT_FLOAT)
		return "(in a floating-point register)";
	/* The others are limits of ours, and not of the compiler's making. */
	return value.reason < ABSENT_FLAT_ARRAY || value.reason == ABSENT_ERROR ||
			       value.reason == ABSENT_RESULT_DROPPED ||
			       value.reason == ABSENT_DISCARDED ?
		       "(optimized out)" :
		       "(unknown)";
}

static void add_wide(const struct display *display, const struct display_input *input,
		     struct strbuf *text)
{
	struct datum_value low = display__read(display->parts.items[0], input);
	struct datum_value high = display__read(display->parts.items[1], input);
	bool is_negative = display->is_signed && (s64)high.number < 0;
	char digits[41] = "", *first = &digits[40];
	u32 limbs[4];

	if (low.state || high.state) {
		strbuf__add(text, describe_state(low.state ? low : high));
		return;
	}
	if (is_negative) {
		low.number = -low.number;
		high.number = ~high.number + !low.number;
	}
	memcpy(limbs, (u32[]){ high.number >> 32, high.number, low.number >> 32, low.number },
	       sizeof(limbs));
	do {
		u64 rest = 0;

		for (size_t i = 0; i < ARRAY_SIZE(limbs); i++) {
			rest = rest << 32 | limbs[i];
			limbs[i] = rest / 10;
			rest %= 10;
		}
		*--first = (char)('0' + rest);
	} while (limbs[0] | limbs[1] | limbs[2] | limbs[3]);
	strbuf__addf(text, "%s%s", is_negative ? "-" : "", first);
}

static void add_ip(const struct display *display, const struct display_input *input,
		   struct datum_value value, struct strbuf *text)
{
	bool is_long = value.size == sizeof(struct in6_addr);
	char address[INET6_ADDRSTRLEN];

	inet_ntop(is_long ? AF_INET6 : AF_INET, value.bytes, address, sizeof(address));
	if (!display->parts.count) {
		strbuf__add(text, address);
		return;
	}
	strbuf__addf(text, is_long ? "[%s]:" : "%s:", address);
	display__format(display->parts.items[0], input, text);
}

static void add_members(const struct display *display, const struct display_input *input,
			struct strbuf *text)
{
	bool is_tuple = display->kind == DISPLAY_TUPLE;
	const char *separator = "";

	if (display->label && !display->parts.count && !display->is_cut)
		return;
	strbuf__add(text, is_tuple ? "(" : display->label ? " {" : "{");
	vec_for_each(part, &display->parts) {
		strbuf__add(text, separator);
		if (!is_tuple) {
			strbuf__add_printable(text, (*part)->name, "");
			strbuf__add(text, " = ");
		}
		display__format(*part, input, text);
		separator = ", ";
	}
	if (display->is_cut)
		strbuf__addf(text, "%s...", separator);
	strbuf__add_char(text, is_tuple ? ')' : '}');
}

static void add_elements(const struct display *display, const struct display_input *input,
			 struct strbuf *text)
{
	const char *separator = display->is_tight ? "," : ", ";
	u64 total;
	size_t count = display__count(display, input, &total);

	strbuf__add_char(text, '{');
	for (size_t i = 0; i < count; i++) {
		struct display_input inner = *input;
		const struct display *element = display__element(display, i, &inner);

		if (i)
			strbuf__add(text, separator);
		display__format(element, &inner, text);
	}
	if (count < total)
		strbuf__addf(text, "%s... %llu more", count ? separator : "", total - count);
	strbuf__add_char(text, '}');
}

void display__format(const struct display *display, const struct display_input *input,
		     struct strbuf *text)
{
	struct datum_value value;
	STRBUF(unpacked);

	display = display__resolve(display, input);
	value = display__read_all(display, input, &unpacked);
	if (value.state) {
		strbuf__add(text, describe_state(value));
		return;
	}
	if (display->kind == DISPLAY_LITERAL) {
		format_quoted(display->label, strlen(display->label), text);
		return;
	}
	if (display->label)
		strbuf__add_printable(text, display->label, "");
	switch (display->kind) {
	case DISPLAY_NUMBER:
	case DISPLAY_POINTER:
	case DISPLAY_CHOICE:
		number__format(display, input, value.number, text);
		break;
	case DISPLAY_WIDE:
		add_wide(display, input, text);
		break;
	case DISPLAY_TEXT:
	case DISPLAY_PACKED_TEXT:
		format_quoted(value.bytes, value.size, text);
		if (value.is_cut)
			strbuf__add(text, "...");
		break;
	case DISPLAY_IP:
		add_ip(display, input, value, text);
		break;
	case DISPLAY_RECORD:
	case DISPLAY_TUPLE:
		add_members(display, input, text);
		break;
	case DISPLAY_SEQUENCE:
		add_elements(display, input, text);
		break;
	case DISPLAY_ABSENT:
	case DISPLAY_LITERAL:
	case DISPLAY_NOTHING:
		break;
	}
}
