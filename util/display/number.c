// SPDX-License-Identifier: GPL-2.0
#include "util/display/number.h"

#include <float.h>
#include <math.h>
#include <stdio.h>

#include "util/base/bytes.h"
#include "util/base/digits.h"

#define FIRST_KERNEL_ERRNO 512
#define REAL_TEXT_SIZE 40

const char *errno_name(int code)
{
	static const char *const kernel_only[] = {
		"ERESTARTSYS",
		"ERESTARTNOINTR",
		"ERESTARTNOHAND",
		"ENOIOCTLCMD",
		"ERESTART_RESTARTBLOCK",
		"EPROBE_DEFER",
		"EOPENSTALE",
		"ENOPARAM",
		NULL,
		"EBADHANDLE",
		"ENOTSYNC",
		"EBADCOOKIE",
		"ENOTSUPP",
		"ETOOSMALL",
		"ESERVERFAULT",
		"EBADTYPE",
		"EJUKEBOX",
		"EIOCBQUEUED",
		"ERECALLCONFLICT",
		"ENOGRACE",
	};
	size_t index = (size_t)code - FIRST_KERNEL_ERRNO;

	if (index < ARRAY_SIZE(kernel_only))
		return kernel_only[index];
	return code ? strerrorname_np(code) : NULL;
}

static u64 low_bits(u64 number, unsigned int bits)
{
	return bits < 64 ? number & ((1ULL << bits) - 1) : number;
}

u64 number__extend(const struct display *display, u64 number)
{
	return display->is_signed ? (u64)sign_extend(number, display->bits) :
				    low_bits(number, display->bits);
}

int number__error(const struct display *display, u64 number)
{
	s64 code = sign_extend(number, display->bits);

	if (!display->is_in_kernel ||
	    (display->style != STYLE_POINTER && display->style != STYLE_FUNCTION))
		return 0;
	return code < 0 && code >= -MAX_ERRNO ? (int)-code : 0;
}

/* The fewest digits that read back as the same number. */
static bool spell_real(const struct display *display, u64 number, char digits[REAL_TEXT_SIZE])
{
	bool is_single = display->bits == 32;
	u32 narrow = number;
	double real;
	float single;

	if (display->style != STYLE_FLOAT || (!is_single && display->bits != 64))
		return false;
	memcpy(&single, &narrow, sizeof(single));
	memcpy(&real, &number, sizeof(real));
	real = is_single ? single : real;
	for (int precision = is_single ? FLT_DIG : DBL_DIG; precision <= 17; precision++) {
		snprintf(digits, REAL_TEXT_SIZE, "%.*g", precision, real);
		if ((is_single ? strtof(digits, NULL) : strtod(digits, NULL)) == real)
			break;
	}
	return true;
}

bool number__real(const struct display *display, u64 number, double *real)
{
	char digits[REAL_TEXT_SIZE];

	if (!spell_real(display, number, digits))
		return false;
	*real = strtod(digits, NULL);
	return true;
}

static const char *enumerator_name(const struct display *display, u64 number)
{
	vec_for_each(enumerator, &display->enumerators) {
		/* Compilers differ on the sign of a full-width constant. */
		if ((u64)enumerator->value == number ||
		    (!display->is_bitfield && number__extend(display, enumerator->value) == number))
			return enumerator->name;
	}
	return NULL;
}

/* A|B|0x40. False if no bit has a name. */
static bool add_flags(const struct display *display, u64 number, struct strbuf *text)
{
	u64 all = low_bits(number, display->bits), left = all;

	vec_for_each(enumerator, &display->enumerators) {
		u64 bit = low_bits(enumerator->value, display->bits);

		if (bit & (bit - 1) || !(left & bit))
			continue;
		if (left != all)
			strbuf__add_char(text, '|');
		strbuf__add_printable(text, enumerator->name, "");
		left &= ~bit;
	}
	if (left && left != all) {
		strbuf__add_char(text, '|');
		strbuf__add_hex(text, left);
	}
	return left != all;
}

static bool add_symbol(const struct display *display, const struct display_input *input, u64 number,
		       struct strbuf *text)
{
	struct named_address name = {};

	if (number)
		name = input->name_address(input->context, number, display->is_in_kernel);
	if (!name.symbol)
		return false;
	strbuf__add_printable(text, name.symbol, "");
	if (name.offset || display->style != STYLE_FUNCTION)
		strbuf__addf(text, "+0x%llx", name.offset);
	if (display->style == STYLE_SYMSTR)
		strbuf__addf(text, "/0x%llx", name.size);
	return true;
}

static void add_address(const struct display *display, const struct display_input *input,
			u64 number, struct strbuf *text)
{
	int code = number__error(display, number);

	if (errno_name(code))
		strbuf__addf(text, "%d %s", -code, errno_name(code));
	else if (display->style == STYLE_POINTER || !add_symbol(display, input, number, text))
		strbuf__add_hex(text, number);
}

static void add_character(char character, struct strbuf *text)
{
	strbuf__add_char(text, '\'');
	strbuf__add_printable(text, character ? (char[2]){ character } : "\\x00", "");
	strbuf__add_char(text, '\'');
}

static void add_decimal(const struct display *display, u64 number, struct strbuf *text)
{
	if (display->is_signed)
		strbuf__add_signed(text, (s64)number, 0);
	else
		strbuf__add_digits(text, number, 10, 0, ' ');
}

static u64 swap_bytes(const struct display *display, u64 number)
{
	return __builtin_bswap64(number) >> (64 - display->bits);
}

void number__format(const struct display *display, const struct display_input *input, u64 number,
		    struct strbuf *text)
{
	const char *name = enumerator_name(display, number);
	char digits[REAL_TEXT_SIZE];

	if (name) {
		strbuf__add_printable(text, name, "");
		return;
	}
	switch (display->style) {
	case STYLE_FLOAT:
	case STYLE_HEX:
		if (spell_real(display, number, digits))
			strbuf__add(text, digits);
		else
			strbuf__add_hex(text, number);
		return;
	case STYLE_CHARACTER:
		add_character((char)number, text);
		return;
	case STYLE_POINTER:
	case STYLE_FUNCTION:
	case STYLE_SYMBOL:
		add_address(display, input, number, text);
		return;
	case STYLE_SYMSTR:
		strbuf__add_char(text, '"');
		add_address(display, input, number, text);
		strbuf__add_char(text, '"');
		return;
	case STYLE_BIG_ENDIAN:
		strbuf__add_digits(text, swap_bytes(display, number), 10, 0, ' ');
		return;
	case STYLE_IPV4:
		strbuf__addf(text, "%u.%u.%u.%u", (u8)number, (u8)(number >> 8), (u8)(number >> 16),
			     (u8)(number >> 24));
		return;
	default:
		if (display->style == STYLE_BOOL && number <= 1)
			strbuf__add(text, number ? "true" : "false");
		else if (display->style != STYLE_FLAGS || !add_flags(display, number, text))
			add_decimal(display, number, text);
	}
}

/* A script gets the number itself, unless a cast asks for more. */
static enum number_style style_in_json(const struct display *display)
{
	switch (display->style) {
	case STYLE_POINTER:
	case STYLE_FUNCTION:
		return STYLE_HEX;
	case STYLE_BIG_ENDIAN:
	case STYLE_IPV4:
	case STYLE_FLAGS:
		return display->is_cast ? display->style : STYLE_DECIMAL;
	case STYLE_CHARACTER:
	case STYLE_ENUM:
		return STYLE_DECIMAL;
	default:
		return display->style;
	}
}

void number__to_json(const struct display *display, const struct display_input *input, u64 number,
		     struct json parent, const char *key)
{
	const char *name = enumerator_name(display, number);
	struct display plain = *display;
	double real;
	STRBUF(text);

	plain.style = style_in_json(display);
	if (plain.style == STYLE_BIG_ENDIAN) {
		number = swap_bytes(display, number);
		plain.style = STYLE_DECIMAL;
		plain.is_signed = false;
	}
	if (name) {
		json__add_string(parent, key, name);
	} else if (plain.style == STYLE_BOOL && number <= 1) {
		json__add_bool(parent, key, number);
	} else if (number__real(&plain, number, &real) && isfinite(real)) {
		json__add_real(parent, key, real);
	} else if ((plain.style == STYLE_DECIMAL || plain.style == STYLE_BOOL) &&
		   (plain.is_signed || (s64)number >= 0)) {
		json__add_integer(parent, key, (s64)number);
	} else {
		if (plain.style == STYLE_SYMSTR)
			add_address(&plain, input, number, &text);
		else
			number__format(&plain, input, number, &text);
		json__add_string(parent, key, strbuf__str(&text));
	}
}
