// SPDX-License-Identifier: GPL-2.0
#include "util/base/json.h"

#include <ctype.h>
#include <errno.h>
#include <jansson.h>

#include "util/base/memory.h"
#include "util/base/string.h"

static void release_document(void *root)
{
	json_decref(root);
}

struct error *json__new(struct arena *arena, struct json *object)
{
	object->node = json_object();
	if (!object->node)
		return error__errno(ENOMEM, "Failed to start a JSON document");
	arena__on_release(arena, release_document, object->node);
	return NULL;
}

void json__clear(struct json object)
{
	json_object_clear(object.node);
}

/* The byte that @text escapes, or 0 if it does not start with one of our escapes. */
static u8 escaped_byte(const char *text)
{
	u64 byte = 0;

	if (text[0] == '\\' && text[1] == 'x' && isxdigit((u8)text[2]) && isxdigit((u8)text[3]))
		parse_u64((char[]){ text[2], text[3], 0 }, 16, &byte);
	return byte >= 0x80 || byte == '\\' ? byte : 0;
}

/* Control characters count too: JSON has its own escapes for them. */
static size_t character_length(const char *text)
{
	const u8 *bytes = (const u8 *)text;

	if (bytes[0] < 0x80)
		return 1;
	if (bytes[0] == 0xc2 && (bytes[1] & 0xc0) == 0x80)
		return 2;
	return printable_length(text);
}

static const char *as_unicode(const char *text, struct strbuf *unicode)
{
	while (*text) {
		size_t length = escaped_byte(text) ? 0 : character_length(text);

		if (length)
			strbuf__add_bytes(unicode, text, length);
		else
			strbuf__addf(unicode, "\\x%02x", (u8)*text);
		text += length ?: 1;
	}
	return strbuf__str(unicode);
}

static struct json attach(struct json parent, const char *key, json_t *node)
{
	STRBUF(unicode);

	if (key ? json_object_set_new(parent.node, as_unicode(key, &unicode), node) :
		  json_array_append_new(parent.node, node))
		out_of_memory();
	return (struct json){ node };
}

struct json json__add_object(struct json parent, const char *key)
{
	return attach(parent, key, json_object());
}

struct json json__add_array(struct json parent, const char *key)
{
	return attach(parent, key, json_array());
}

void json__add_null(struct json parent, const char *key)
{
	attach(parent, key, json_null());
}

void json__add_value(struct json parent, const char *key, struct json value)
{
	attach(parent, key, json_incref(value.node));
}

void json__add_bool(struct json parent, const char *key, bool value)
{
	attach(parent, key, json_boolean(value));
}

void json__add_integer(struct json parent, const char *key, s64 value)
{
	attach(parent, key, json_integer(value));
}

void json__add_real(struct json parent, const char *key, double value)
{
	attach(parent, key, json_real(value));
}

void json__add_string(struct json parent, const char *key, const char *text)
{
	STRBUF(unicode);

	if (text)
		attach(parent, key, json_string(as_unicode(text, &unicode)));
	else
		json__add_null(parent, key);
}

void json__add_bytes(struct json parent, const char *key, const char *text, size_t size)
{
	STRBUF(unicode);

	for (size_t done = 0; done < size; done += strlen(text + done) + 1) {
		as_unicode(text + done, &unicode);
		if (done + strlen(text + done) < size)
			strbuf__add_bytes(&unicode, "", 1);
	}
	attach(parent, key, json_stringn(strbuf__str(&unicode), unicode.length));
}

void json__add_hex(struct json parent, const char *key, u64 value)
{
	char text[sizeof("0x") + 16];

	snprintf(text, sizeof(text), "0x%llx", value);
	json__add_string(parent, key, text);
}

static int append_output(const char *bytes, size_t length, void *text)
{
	strbuf__add_bytes(text, bytes, length);
	return 0;
}

void json__format(struct json value, enum json_layout layout, struct strbuf *text)
{
	/* ASCII keeps C1 controls and direction marks away from the terminal. */
	size_t flags = JSON_ENSURE_ASCII | JSON_ENCODE_ANY |
		       (layout == JSON_INDENTED ? JSON_INDENT(2) : JSON_COMPACT);

	if (json_dump_callback(value.node, append_output, text, flags))
		out_of_memory();
	strbuf__add_char(text, '\n');
}

struct error *json__parse(struct arena *arena, const char *name, const char *text, size_t size,
			  struct json *value)
{
	size_t mark = size >= 3 && !memcmp(text, "\xef\xbb\xbf", 3) ? 3 : 0;
	json_error_t problem;

	value->node = json_loadb(text + mark, size - mark, JSON_REJECT_DUPLICATES, &problem);
	if (!value->node)
		return error__new(EBADMSG, "%s:%d: This is not valid JSON: %s.", name, problem.line,
				  problem.text);
	arena__on_release(arena, release_document, value->node);
	return NULL;
}

struct json json__member(struct json object, const char *key)
{
	return (struct json){ json_object_get(object.node, key) };
}

struct json json__item(struct json array, size_t index)
{
	return (struct json){ json_array_get(array.node, index) };
}

size_t json__count(struct json array)
{
	return json_array_size(array.node);
}

const char *json__string(struct arena *arena, struct json value)
{
	const char *unicode = json_string_value(value.node);
	char *text, *end;

	if (!unicode)
		return NULL;
	end = text = arena__alloc(arena, strlen(unicode) + 1, 1);
	while (*unicode) {
		u8 byte = escaped_byte(unicode);

		*end++ = (char)(byte ?: *unicode);
		unicode += byte ? strlen("\\xNN") : 1;
	}
	return text;
}

bool json__integer(struct json value, s64 *result)
{
	*result = json_integer_value(value.node);
	return json_is_integer(value.node);
}

bool json__is_array(struct json value)
{
	return json_is_array(value.node);
}

bool json__is_bool(struct json value)
{
	return json_is_boolean(value.node);
}

bool json__is_null(struct json value)
{
	return json_is_null(value.node);
}

bool json__is_true(struct json value)
{
	return json_is_true(value.node);
}
