/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_BASE_JSON_H
#define PERF_BASE_JSON_H

#include "util/base/arena.h"
#include "util/base/error.h"
#include "util/base/strbuf.h"

/*
 * JSON through Jansson.
 *
 * JSON holds only Unicode, and names may hold any bytes. So a byte that is not part of a UTF-8
 * character is stored as the four characters \xNN, and a backslash that would read as the start
 * of such an escape as \x5c. json__string() undoes both.
 */

/* One value in a document, which its arena owns. A missing value has no node. */
struct json {
	struct json_t *node;
};

/* Starts a document: an empty object. */
struct error *json__new(struct arena *arena, struct json *object);

/* Empties an object, to build the next line of a stream in it without growing the arena. */
void json__clear(struct json object);

/* These set @key in an object, where the order is kept, or append to an array if it is NULL. */
struct json json__add_object(struct json parent, const char *key);
struct json json__add_array(struct json parent, const char *key);
void json__add_null(struct json parent, const char *key);
void json__add_bool(struct json parent, const char *key, bool value);
void json__add_integer(struct json parent, const char *key, s64 value);
void json__add_real(struct json parent, const char *key, double value); /* a finite one */

/* Shares @value, which may belong to another document. */
void json__add_value(struct json parent, const char *key, struct json value);

/* null if @text is NULL. */
void json__add_string(struct json parent, const char *key, const char *text);

/* The @size bytes of @text may include NULs, and are followed by one. */
void json__add_bytes(struct json parent, const char *key, const char *text, size_t size);

/* The string "0x...", for addresses: many readers round numbers above 2^53. */
void json__add_hex(struct json parent, const char *key, u64 value);

enum json_layout {
	JSON_ONE_LINE,
	JSON_INDENTED
};

/* Appends ASCII text and a newline. */
void json__format(struct json value, enum json_layout layout, struct strbuf *text);

/* Accepts a byte order mark and refuses duplicate keys. @name is for messages. */
struct error *json__parse(struct arena *arena, const char *name, const char *text, size_t size,
			  struct json *value);

/* On a value that is missing or of another type, these give a missing value, 0, NULL or false. */
struct json json__member(struct json object, const char *key);
struct json json__item(struct json array, size_t index);
size_t json__count(struct json array);
const char *json__string(struct arena *arena, struct json value);
bool json__integer(struct json value, s64 *result);
bool json__is_array(struct json value);
bool json__is_bool(struct json value);
bool json__is_null(struct json value);
bool json__is_true(struct json value);

#endif
