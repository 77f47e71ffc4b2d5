// SPDX-License-Identifier: GPL-2.0
#include "util/base/json.h"

#include <ctype.h>
#include <errno.h>
#include <jansson.h>

#include "util/base/dynlib.h"
#include "util/base/memory.h"
#include "util/base/string.h"

struct jansson {
	DYNLIB_POINTER(json_array);
	DYNLIB_POINTER(json_array_append_new);
	DYNLIB_POINTER(json_array_get);
	DYNLIB_POINTER(json_array_size);
	DYNLIB_POINTER(json_delete);
	DYNLIB_POINTER(json_dump_callback);
	DYNLIB_POINTER(json_false);
	DYNLIB_POINTER(json_integer);
	DYNLIB_POINTER(json_integer_value);
	DYNLIB_POINTER(json_real);
	DYNLIB_POINTER(json_loadb);
	DYNLIB_POINTER(json_null);
	DYNLIB_POINTER(json_object);
	DYNLIB_POINTER(json_object_clear);
	DYNLIB_POINTER(json_object_get);
	DYNLIB_POINTER(json_object_set_new);
	DYNLIB_POINTER(json_string);
	DYNLIB_POINTER(json_string_value);
	DYNLIB_POINTER(json_true);
};

static struct error *load_jansson(struct arena *arena, const struct jansson **result)
{
	struct jansson *library = arena__new(arena, struct jansson);
	const struct dynlib_binding bindings[] = {
		DYNLIB_BIND(library, json_array),
		DYNLIB_BIND(library, json_array_append_new),
		DYNLIB_BIND(library, json_array_get),
		DYNLIB_BIND(library, json_array_size),
		DYNLIB_BIND(library, json_delete),
		DYNLIB_BIND(library, json_dump_callback),
		DYNLIB_BIND(library, json_false),
		DYNLIB_BIND(library, json_integer),
		DYNLIB_BIND(library, json_integer_value),
		DYNLIB_BIND(library, json_real),
		DYNLIB_BIND(library, json_loadb),
		DYNLIB_BIND(library, json_null),
		DYNLIB_BIND(library, json_object),
		DYNLIB_BIND(library, json_object_clear),
		DYNLIB_BIND(library, json_object_get),
		DYNLIB_BIND(library, json_object_set_new),
		DYNLIB_BIND(library, json_string),
		DYNLIB_BIND(library, json_string_value),
		DYNLIB_BIND(library, json_true),
	};

	*result = library;
	return dynlib__load("libjansson.so.4", bindings, ARRAY_SIZE(bindings));
}

static void release_document(void *object)
{
	const struct json *root = object;

	root->library->json_delete(root->node);
}

static void give_to_arena(struct arena *arena, struct json root)
{
	struct json *copy = arena__new(arena, struct json);

	*copy = root;
	arena__on_release(arena, release_document, copy);
}

struct error *json__new(struct arena *arena, struct json *object)
{
	TRY(load_jansson(arena, &object->library));
	object->node = object->library->json_object();
	if (!object->node)
		out_of_memory();
	give_to_arena(arena, *object);
	return NULL;
}

void json__clear(struct json object)
{
	object.library->json_object_clear(object.node);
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
	const struct jansson *library = parent.library;
	STRBUF(unicode);

	if (key ? library->json_object_set_new(parent.node, as_unicode(key, &unicode), node) :
		  library->json_array_append_new(parent.node, node))
		out_of_memory();
	return (struct json){ library, node };
}

struct json json__add_object(struct json parent, const char *key)
{
	return attach(parent, key, parent.library->json_object());
}

struct json json__add_array(struct json parent, const char *key)
{
	return attach(parent, key, parent.library->json_array());
}

void json__add_null(struct json parent, const char *key)
{
	attach(parent, key, parent.library->json_null());
}

void json__add_bool(struct json parent, const char *key, bool value)
{
	attach(parent, key, value ? parent.library->json_true() : parent.library->json_false());
}

void json__add_integer(struct json parent, const char *key, s64 value)
{
	attach(parent, key, parent.library->json_integer(value));
}

void json__add_real(struct json parent, const char *key, double value)
{
	attach(parent, key, parent.library->json_real(value));
}

void json__add_string(struct json parent, const char *key, const char *text)
{
	STRBUF(unicode);

	if (text)
		attach(parent, key, parent.library->json_string(as_unicode(text, &unicode)));
	else
		json__add_null(parent, key);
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

	if (value.library->json_dump_callback(value.node, append_output, text, flags))
		out_of_memory();
	strbuf__add_char(text, '\n');
}

struct error *json__parse(struct arena *arena, const char *name, const char *text, size_t size,
			  struct json *value)
{
	size_t mark = size >= 3 && !memcmp(text, "\xef\xbb\xbf", 3) ? 3 : 0;
	json_error_t problem;

	TRY(load_jansson(arena, &value->library));
	value->node = value->library->json_loadb(text + mark, size - mark, JSON_REJECT_DUPLICATES,
						 &problem);
	if (!value->node)
		return error__new(EBADMSG, "%s:%d: This is not valid JSON: %s.", name, problem.line,
				  problem.text);
	give_to_arena(arena, *value);
	return NULL;
}

struct json json__member(struct json object, const char *key)
{
	return (struct json){ object.library, object.library->json_object_get(object.node, key) };
}

struct json json__item(struct json array, size_t index)
{
	return (struct json){ array.library, array.library->json_array_get(array.node, index) };
}

size_t json__count(struct json array)
{
	return array.library->json_array_size(array.node);
}

const char *json__string(struct arena *arena, struct json value)
{
	const char *unicode = value.library->json_string_value(value.node);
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
	*result = value.library->json_integer_value(value.node);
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
