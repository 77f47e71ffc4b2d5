// SPDX-License-Identifier: GPL-2.0
#include "util/display/display.h"

#include "util/base/bytes.h"
#include "util/display/number.h"

static bool is_number(const struct display *display)
{
	return display->kind == DISPLAY_NUMBER || display->kind == DISPLAY_POINTER ||
	       display->kind == DISPLAY_CHOICE;
}

static struct datum_value slice_of(struct datum_value whole, size_t offset, size_t size)
{
	if (offset > whole.size || size > whole.size - offset)
		return (struct datum_value){ DATUM_FAULT };
	return (struct datum_value){ DATUM_READ, .bytes = whole.bytes + offset, .size = size };
}

static struct datum_value read_datum(const struct display *display,
				     const struct display_input *input)
{
	struct datum_value value;

	if (display->kind == DISPLAY_ABSENT)
		return (struct datum_value){ DATUM_ABSENT, display->reason };
	if (display->datum == NO_DATUM)
		return (struct datum_value){ DATUM_READ };
	value = input->data[display->datum];
	if (value.state || !display->is_slice)
		return value;
	return slice_of(value, input->base + display->offset, display->size);
}

struct datum_value display__read(const struct display *display, const struct display_input *input)
{
	struct datum_value value = read_datum(display, input);
	const u8 *end;

	if (display->counter) {
		struct datum_value count = display__read(display->counter, input);

		/* The pointer of an empty sequence may be anything. */
		if (count.state || !count.number)
			return count;
	}
	if (value.state)
		return value;
	if (is_number(display)) {
		/* BPF serves only little-endian processors. */
		if (display->is_slice)
			value.number = load_number(value.bytes, value.size, false);
		value.number = number__extend(display, value.number >> display->shift);
	}
	end = display->ends_at_nul && value.size ? memchr(value.bytes, '\0', value.size) : NULL;
	if (end)
		value.size = end - value.bytes;
	else
		value.is_cut |= display->is_cut;
	return value;
}

struct datum_value display__read_all(const struct display *display,
				     const struct display_input *input, struct strbuf *bytes)
{
	struct datum_value text = { DATUM_READ };

	if (display->kind != DISPLAY_PACKED_TEXT)
		return display__read(display, input);
	vec_for_each(part, &display->parts) {
		struct datum_value word = display__read(*part, input);

		if (word.state)
			return word;
		strbuf__add_bytes(bytes, &word.number, (*part)->bits / 8);
	}
	text.bytes = (const u8 *)strbuf__str(bytes);
	text.size = strlen(strbuf__str(bytes));
	text.is_cut = display->is_cut && text.size == bytes->length;
	return text;
}

static const struct display *choose(const struct display *display, u64 number)
{
	if (display->kind == DISPLAY_POINTER)
		return number && !number__error(display, number) ? display->parts.items[0] : NULL;
	vec_for_each(part, &display->parts) {
		if (!(*part)->is_default && number__extend(display, (*part)->selector) == number)
			return *part;
	}
	vec_for_each(part, &display->parts) {
		if ((*part)->is_default)
			return *part;
	}
	return NULL;
}

const struct display *display__resolve(const struct display *display,
				       const struct display_input *input)
{
	while (display->kind == DISPLAY_POINTER || display->kind == DISPLAY_CHOICE) {
		struct datum_value value = display__read(display, input);
		const struct display *part = value.state ? NULL : choose(display, value.number);

		if (!part)
			break;
		display = part;
	}
	return display;
}

size_t display__count(const struct display *sequence, const struct display_input *input, u64 *total)
{
	*total = sequence->counter ? display__read(sequence->counter, input).number :
				     sequence->length;
	return *total < sequence->capacity ? *total : sequence->capacity;
}

const struct display *display__element(const struct display *sequence, size_t index,
				       struct display_input *input)
{
	if (!sequence->stride)
		return sequence->parts.items[index];
	input->base += sequence->offset + index * sequence->stride;
	return sequence->parts.items[0];
}
