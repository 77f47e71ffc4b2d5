// SPDX-License-Identifier: GPL-2.0
/*
 * libtraceevent parses every format and prints tracepoints. The arguments of probes are printed
 * here: it shows a string that could not be read as an empty one and drops the sign of an s8 or
 * s16, and --trace needs the values one by one anyway.
 */
#include "util/stream/format.h"

#include <errno.h>
#include <event-parse.h>

#include "util/base/digits.h"
#include "util/base/string.h"
#include "util/base/bytes.h"

#define IS_BIG_ENDIAN (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__)
#define MAX_RECORD_SIZE 0x10000
#define PRINT_FORMAT "\nprint fmt: "

struct formats {
	struct arena *arena;
	struct symbolizer *symbolizer;
	struct tep_handle *handle;
	struct trace_seq line;
	u8 *padded; /* a record and zeros beyond the reach of any offset and length in it */
};

static char *resolve_function(void *symbolizer, unsigned long long *address, char **module)
{
	struct stack_frame frame = symbolizer__resolve(symbolizer, NULL, *address);

	*address -= frame.offset;
	*module = NULL;
	return (char *)frame.symbol;
}

static void formats__release(void *object)
{
	struct formats *formats = object;

	trace_seq_destroy(&formats->line);
	tep_free(formats->handle);
}

struct error *formats__new(struct arena *arena, struct symbolizer *symbolizer,
			   struct formats **result)
{
	enum tep_endian endian = IS_BIG_ENDIAN ? TEP_BIG_ENDIAN : TEP_LITTLE_ENDIAN;
	struct formats *formats = arena__new(arena, struct formats);

	*formats = (struct formats){ arena, symbolizer };
	formats->handle = tep_alloc();
	if (!formats->handle)
		return error__errno(ENOMEM, "Failed to start libtraceevent");
	trace_seq_init(&formats->line);
	arena__on_release(arena, formats__release, formats);
	tep_set_loglevel(TEP_LOG_NONE);
	tep_set_file_bigendian(formats->handle, endian);
	tep_set_local_bigendian(formats->handle, endian);
	tep_set_long_size(formats->handle, sizeof(long));
	tep_set_function_resolver(formats->handle, resolve_function, symbolizer);
	*result = formats;
	return NULL;
}

void formats__set_long_size(struct formats *formats, int size)
{
	tep_set_long_size(formats->handle, size);
}

/*
 * libtraceevent reads out of bounds on a line that is not 'ADDRESS : "TEXT"', and on a text of
 * fewer than two characters. So other lines are dropped, and a short text gets a "\n", which
 * libtraceevent takes off again.
 */
void formats__add_strings(struct formats *formats, const char *text)
{
	STRBUF(checked);

	for (const char *end; *text; text = end + (*end != '\0')) {
		const char *address_end = text + strspn(text, "0123456789abcdefx");
		const char *string = skip_prefix(address_end, " : \"");

		end = strchrnul(text, '\n');
		if (address_end == text || !string || string == end || end[-1] != '"')
			continue;
		strbuf__add_bytes(&checked, text, end - 1 - text);
		strbuf__add(&checked, end - 1 - string < 2 ? "\\n\"\n" : "\"\n");
	}
	tep_parse_printk_formats(formats->handle, strbuf__str(&checked));
}

static enum field_style style_of(const char *conversion)
{
	if (starts_with(conversion, "\\\"%s"))
		return FIELD_STRING;
	if (starts_with(conversion, "%pS"))
		return FIELD_SYMBOL;
	if (starts_with(conversion, "'%c"))
		return FIELD_CHAR;
	if (starts_with(conversion, "%d") || starts_with(conversion, "%Ld"))
		return FIELD_SIGNED;
	return starts_with(conversion, "%u") || starts_with(conversion, "%Lu") ? FIELD_UNSIGNED :
										 FIELD_HEX;
}

/* Only the print format tells hexadecimal from decimal, and an array's length: a={%u,%u}. */
static bool read_probe_field(struct arena *arena, const struct tep_format_field *parsed,
			     const char *print_format, struct event_field *field)
{
	const char *label = arena__printf(arena, " %s=", parsed->name);
	const char *found = strstr(print_format, label);
	const char *conversion = found ? found + strlen(label) : "";

	*field = (struct event_field){ parsed->name, .offset = parsed->offset, .count = 1,
				       .is_array = *conversion == '{' };
	conversion += field->is_array;
	for (const char *c = conversion; field->is_array && *c && *c != '}'; c++)
		field->count += *c == ',';
	field->style = style_of(conversion);
	field->size = parsed->size / field->count;
	if (field->style == FIELD_STRING)
		return field->size == sizeof(u32);
	return field->size == 1 || field->size == 2 || field->size == 4 || field->size == 8;
}

static bool read_fields(struct arena *arena, struct event_format *format, const char *probe_print)
{
	const struct tep_format *layout = &format->parsed->format;

	for (int common = 0; common < 2; common++) {
		const struct tep_format_field *parsed =
			common ? layout->common_fields : layout->fields;

		for (; parsed; parsed = parsed->next) {
			size_t end = (size_t)parsed->offset + parsed->size;
			struct event_field field;

			if (parsed->offset < 0 || parsed->size < 0 || end > MAX_RECORD_SIZE)
				return false;
			format->fixed_size = end > format->fixed_size ? end : format->fixed_size;
			if (common || !probe_print)
				continue;
			if (!read_probe_field(arena, parsed, probe_print, &field))
				return false;
			if (starts_with(field.name, "__probe_") && !format->arguments.count &&
			    format->addresses.count < 2)
				vec__push(arena, &format->addresses, field);
			else
				vec__push(arena, &format->arguments, field);
		}
	}
	return true;
}

static void link_strings(struct event_format *format)
{
	const struct event_field *next = NULL;

	for (size_t i = format->arguments.count; i--;) {
		struct event_field *field = &format->arguments.items[i];

		field->next_string = next;
		field->first_offset = format->arguments.items[0].offset;
		if (field->style == FIELD_STRING)
			next = field;
	}
}

/* libtraceevent stops at the "char[][2]" of an array of strings, and keeps the fields so far. */
static const char *without_string_counts(struct arena *arena, const char *text)
{
	STRBUF(plain);

	for (const char *found; (found = strstr(text, "[]["));) {
		strbuf__add_bytes(&plain, text, found + strlen("[]") - text);
		text = strchr(found + strlen("[]["), ']') ?: "]";
		text++;
	}
	strbuf__add(&plain, text);
	return arena__strdup(arena, strbuf__str(&plain));
}

/* "TYPE NAME" with whole pairs of brackets, up to its semicolon. */
static bool is_declaration(const char *text)
{
	size_t length = strcspn(text, ";\n");
	bool is_open = false;

	for (size_t i = 0; i < length; i++) {
		if (text[i] == (is_open ? ']' : '['))
			is_open = !is_open;
		else if (strchr("[]\"'\\", text[i]) || text[i] < ' ' || text[i] > '~')
			return false;
	}
	return !is_open && starts_with(text + length, ";\toffset:");
}

/* libtraceevent crashes on a field that breaks off. */
static bool has_whole_fields(const char *text, const char *print)
{
	for (; (text = strstr(text, "field")) && (!print || text < print); text++) {
		if (text[-1] == '\t' && !is_declaration(text))
			return false;
	}
	return print;
}

/* Whether @text starts with a decimal number other than zero, or the size of an integer. */
static bool is_safe_divisor(const char *text)
{
	size_t opening = strspn(text, " ("), digits = strspn(text + opening, "0123456789");
	const char *rest = text + opening + digits;

	if (starts_with(text, " sizeof(u"))
		return true;
	return digits && digits < 10 && text[opening] != '0' &&
	       (!memchr(text, '(', opening) || rest[strspn(rest, "UL")] == ')');
}

/* libtraceevent does not check for a division by zero. */
static bool may_divide_by_zero(const char *print)
{
	char quote = 0;

	for (const char *c = print; *c; c++) {
		if (quote && *c == '\\' && c[1])
			c++;
		else if (quote ? *c == quote : *c == '"' || *c == '\'')
			quote = quote ? 0 : *c;
		else if (!quote && (*c == '/' || *c == '%') && !is_safe_divisor(c + 1))
			return true;
	}
	return false;
}

struct error *formats__add(struct formats *formats, const char *group, const char *text,
			   const struct event_format **result)
{
	struct event_format *format = arena__new(formats->arena, struct event_format);
	const char *print = strstr(text, PRINT_FORMAT);
	bool is_probe = print && strstr(print, "\", REC->__probe_");
	bool is_whole = starts_with(text, "name: ") && has_whole_fields(text + 1, print);
	bool is_risky = is_whole && !is_probe && may_divide_by_zero(print);
	STRBUF(name);

	if (is_probe || is_risky)
		text = arena__printf(formats->arena, "%.*s" PRINT_FORMAT "\"\"\n",
				     (int)(print - text), text);
	if (is_probe && is_whole)
		text = without_string_counts(formats->arena, text);
	if (!is_whole ||
	    tep_parse_format(formats->handle, &format->parsed, text, strlen(text), group) ||
	    !format->parsed || !format->parsed->name ||
	    !read_fields(formats->arena, format, is_probe ? print : NULL))
		return error__new(EBADMSG, "The format of an event in the group %s cannot be read.",
				  group);
	link_strings(format);
	if (is_risky) /* It is then printed field by field. */
		format->parsed->flags |= TEP_EVENT_FL_FAILED;
	strbuf__add_printable(&name, group, "");
	strbuf__add_char(&name, ':');
	strbuf__add_printable(&name, format->parsed->name, "");
	format->name = arena__strdup(formats->arena, name.text);
	format->id = format->parsed->id;
	*result = format;
	return NULL;
}

bool event_format__fits(const struct event_format *format, const u8 *raw, size_t size)
{
	if (size < format->fixed_size)
		return false;
	if (format->addresses.count)
		return true;
	for (const struct tep_format_field *field = format->parsed->format.fields; field;
	     field = field->next) {
		u64 location, start;

		if (!(field->flags & TEP_FIELD_IS_DYNAMIC))
			continue;
		if (field->size != sizeof(u32))
			return false;
		location = load_number(raw + field->offset, sizeof(u32), IS_BIG_ENDIAN);
		start = field->flags & TEP_FIELD_IS_RELATIVE ? field->offset + sizeof(u32) : 0;
		if (start + (location & 0xffff) + (location >> 16) > size)
			return false;
	}
	return true;
}

u64 field__number(const struct event_field *field, const u8 *raw, unsigned int index)
{
	u64 value = load_number(raw + field->offset + (size_t)index * field->size, field->size,
				IS_BIG_ENDIAN);
	u64 sign = field->size ? 1ULL << (8 * field->size - 1) : 0;

	return field->style == FIELD_SIGNED ? (value ^ sign) - sign : value;
}

static size_t string_start(const struct event_field *field, const u8 *raw, unsigned int index)
{
	return field__number(field, raw, index) & 0xffff;
}

/*
 * False if the string's location is a leftover. When a pointer on the way to a string cannot be
 * read, newer kernels give it the location of the next string. The rest of an array keeps the
 * locations of an earlier hit.
 */
static bool has_own_text(const struct event_field *field, const u8 *raw, unsigned int index)
{
	size_t start = string_start(field, raw, index);

	return start >= string_start(field, raw, 0) &&
	       (index + 1 == field->count || start != string_start(field, raw, index + 1)) &&
	       (!field->next_string || start < string_start(field->next_string, raw, 0));
}

const char *field__string(const struct event_field *field, const u8 *raw, size_t size,
			  unsigned int index)
{
	u64 location = field__number(field, raw, index);
	size_t start = location & 0xffff, length = location >> 16;

	if (!length || start + length > size || !has_own_text(field, raw, index) ||
	    !memchr(raw + start, '\0', size - start))
		return NULL;
	return (const char *)raw + start;
}

/* The kernel gives a string this much, and with small pages all the values of a uprobe together. */
#define STRING_ROOM 4096

bool field__may_be_cut(const struct event_field *field, const u8 *raw, unsigned int index)
{
	size_t length = field__number(field, raw, index) >> 16;

	return length >= STRING_ROOM || (length && string_start(field, raw, index) + length ==
							   field->first_offset + STRING_ROOM);
}

static void add_quoted(struct strbuf *text, char quote, const char *string)
{
	strbuf__add_char(text, quote);
	strbuf__add_printable(text, string, "");
	strbuf__add_char(text, quote);
}

static void add_symbol(struct strbuf *text, struct symbolizer *symbolizer, u64 address)
{
	struct stack_frame frame = symbolizer__resolve(symbolizer, NULL, address);

	if (frame.symbol) {
		strbuf__add_printable(text, frame.symbol, "");
		strbuf__add_char(text, '+');
	}
	strbuf__add_hex(text, frame.symbol ? frame.offset : address);
}

/* One element, in the field's style. */
static void field__describe(const struct event_field *field, struct symbolizer *symbolizer,
			    const u8 *raw, size_t size, unsigned int index, struct strbuf *text)
{
	u64 number = field__number(field, raw, index);
	const char *string;

	switch (field->style) {
	case FIELD_UNSIGNED:
		strbuf__add_digits(text, number, 10, 0, ' ');
		break;
	case FIELD_SIGNED:
		strbuf__add_signed(text, (s64)number, 0);
		break;
	case FIELD_HEX:
		strbuf__add_hex(text, number);
		break;
	case FIELD_CHAR:
		add_quoted(text, '\'', (char)number ? (char[2]){ (char)number } : "\\x00");
		break;
	case FIELD_SYMBOL:
		add_symbol(text, symbolizer, number);
		break;
	case FIELD_STRING:
		string = field__string(field, raw, size, index);
		if (string)
			add_quoted(text, '"', string);
		else
			strbuf__add(text, "(fault)");
		if (string && field__may_be_cut(field, raw, index))
			strbuf__add(text, "...");
		break;
	}
}

static void describe_probe(struct formats *formats, const struct event_format *format,
			   const u8 *raw, size_t size, struct strbuf *text)
{
	vec_for_each(address, &format->addresses) {
		strbuf__add(text, address == format->addresses.items ? "(" : " <- ");
		strbuf__add_digits(text, field__number(address, raw, 0), 16, 0, ' ');
	}
	strbuf__add_char(text, ')');
	vec_for_each(field, &format->arguments) {
		strbuf__add_char(text, ' ');
		strbuf__add_printable(text, field->name, "");
		strbuf__add(text, field->is_array ? "={" : "=");
		for (unsigned int i = 0; i < field->count; i++) {
			if (i)
				strbuf__add_char(text, ',');
			field__describe(field, formats->symbolizer, raw, size, i, text);
		}
		if (field->is_array)
			strbuf__add_char(text, '}');
	}
}

static void describe_tracepoint(struct formats *formats, const u8 *raw, size_t size,
				struct strbuf *text)
{
	struct tep_record record = { .size = (int)size };

	formats->padded = formats->padded ?: arena__alloc(formats->arena, 3, MAX_RECORD_SIZE);
	record.data = memcpy(formats->padded, raw, size);
	trace_seq_reset(&formats->line);
	tep_print_event(formats->handle, &formats->line, &record, "%s", TEP_PRINT_INFO);
	trace_seq_terminate(&formats->line);
	if (formats->line.state == TRACE_SEQ__GOOD)
		strbuf__add_printable(text, formats->line.buffer, "");
	memset(formats->padded, 0, size);
}

void formats__describe(struct formats *formats, const struct event_format *format, const u8 *raw,
		       size_t size, struct strbuf *text)
{
	if (format->addresses.count)
		describe_probe(formats, format, raw, size, text);
	else
		describe_tracepoint(formats, raw, size, text);
}
