// SPDX-License-Identifier: GPL-2.0
#include "util/display/display.h"

#include "util/display/number.h"

static void add_value(const struct display *display, const struct display_input *input,
		      struct json parent, const char *key);

/* A variant of an enum is its name, or {"name": data}. */
static void add_members(const struct display *display, const struct display_input *input,
			struct json parent, const char *key)
{
	bool is_tuple = display->kind == DISPLAY_TUPLE;

	if (display->label && !display->parts.count && !display->is_cut) {
		json__add_string(parent, key, display->label);
		return;
	}
	if (display->label) {
		parent = json__add_object(parent, key);
		key = display->label;
	}
	if (!is_tuple || !display->label || display->parts.count != 1) {
		parent = is_tuple ? json__add_array(parent, key) : json__add_object(parent, key);
		key = NULL;
	}
	vec_for_each(part, &display->parts)
		add_value(*part, input, parent, is_tuple ? key : (*part)->name);
}

static void add_elements(const struct display *display, const struct display_input *input,
			 struct json array)
{
	u64 total;
	size_t count = display__count(display, input, &total);

	for (size_t i = 0; i < count; i++) {
		struct display_input inner = *input;
		const struct display *element = display__element(display, i, &inner);

		add_value(element, &inner, array, NULL);
	}
}

static bool is_missing(const struct display *display, const struct display_input *input)
{
	if (display->kind == DISPLAY_WIDE)
		return is_missing(display->parts.items[0], input) ||
		       is_missing(display->parts.items[1], input);
	return display->kind == DISPLAY_NOTHING || display__read(display, input).state;
}

static void add_value(const struct display *display, const struct display_input *input,
		      struct json parent, const char *key)
{
	struct datum_value value;
	STRBUF(unpacked);
	STRBUF(text);

	display = display__resolve(display, input);
	value = display__read_all(display, input, &unpacked);
	if (value.state || is_missing(display, input)) {
		json__add_null(parent, key);
		return;
	}
	switch (display->kind) {
	case DISPLAY_NUMBER:
	case DISPLAY_POINTER:
	case DISPLAY_CHOICE:
		number__to_json(display, input, value.number, parent, key);
		break;
	case DISPLAY_TEXT:
	case DISPLAY_PACKED_TEXT:
		strbuf__add(&text, display->label ?: "");
		if (value.size)
			strbuf__add_bytes(&text, value.bytes, value.size);
		json__add_bytes(parent, key, strbuf__str(&text), text.length);
		break;
	case DISPLAY_LITERAL:
		json__add_string(parent, key, display->label);
		break;
	case DISPLAY_RECORD:
	case DISPLAY_TUPLE:
		add_members(display, input, parent, key);
		break;
	case DISPLAY_SEQUENCE:
		add_elements(display, input, json__add_array(parent, key));
		break;
	default:
		display__format(display, input, &text);
		json__add_string(parent, key, strbuf__str(&text));
	}
}

void display__to_json(const struct display *display, const struct display_input *input,
		      struct json parent, const char *key)
{
	struct datum_value value = display__read(display, input);

	if (display->is_scalar && !value.state)
		number__to_json(display, input, value.number, parent, key);
	else
		add_value(display, input, parent, key);
}
