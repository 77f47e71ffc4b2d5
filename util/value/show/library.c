// SPDX-License-Identifier: GPL-2.0
#include "util/value/show/library.h"

#include <fnmatch.h>

#include "util/base/string.h"
#include "util/dwarf/die.h"
#include "util/dwarf/made-type.h"
#include "util/dwarf/scope.h"

/*
 * Paths lead from the type to its members, with a glob for each step. The members of a base class
 * need no step for it. A path that ends in a record goes on to its first members, through the
 * wrappers that change with each release. '|' parts alternatives.
 */
struct layout_rule {
	enum contents_kind kind;
	int language; /* 0 for C++ */
	const char *name;
	const char *start; /* a pointer or an array; of an optional, its value */
	const char *count;
	const char *end; /* serves for the count */

	/* If this member is 0, the text lies in the object, and these two take over. */
	const char *is_long, *short_start, *short_count;
	bool shares_byte; /* the flag is the low bit of the short count, which starts the object */
	bool has_type_parameter; /* the first is the element's type, which the pointer has lost */
};

#define LIBCXX_STRING(member) "__rep_." member "|__r_.__value_." member

static const struct layout_rule rules[] = {
	/* libstdc++ */
	{ CONTENTS_TEXT, 0, "basic_string<char,*", "_M_dataplus._M_p", "_M_string_length" },
	{ CONTENTS_TEXT, 0, "basic_string_view<char,*", "_M_str", "_M_len" },
	{ CONTENTS_SEQUENCE, 0, "vector<*", "_M_impl._M_start", .end = "_M_impl._M_finish" },
	{ CONTENTS_OPTIONAL, 0, "optional<*", "_M_payload._M_payload._M_value",
	  "_M_payload._M_engaged" },
	{ CONTENTS_POINTEE, 0, "unique_ptr<*", "_M_t._M_t._Head_base<0*._M_head_impl" },
	{ CONTENTS_POINTEE, 0, "shared_ptr<*", "_M_ptr" },

	/* libc++ */
	{ CONTENTS_TEXT, 0, "basic_string<char,*", LIBCXX_STRING("__l.__data_"),
	  LIBCXX_STRING("__l.__size_"), NULL, LIBCXX_STRING("__s.__is_long_"),
	  LIBCXX_STRING("__s.__data_"), LIBCXX_STRING("__s.__size_") },
	{ CONTENTS_TEXT, 0, "basic_string<char,*", LIBCXX_STRING("__l.__data_"),
	  LIBCXX_STRING("__l.__size_"), NULL, LIBCXX_STRING("__s.__size_"),
	  LIBCXX_STRING("__s.__data_"), LIBCXX_STRING("__s.__size_"), .shares_byte = true },
	{ CONTENTS_TEXT, 0, "basic_string_view<char,*", "__data_|__data", "__size_|__size" },
	{ CONTENTS_SEQUENCE, 0, "vector<*", "__begin_", .end = "__end_" },
	{ CONTENTS_OPTIONAL, 0, "optional<*", "__val_", "__engaged_" },
	{ CONTENTS_POINTEE, 0, "unique_ptr<*",
	  "__ptr_.__compressed_pair_elem<*, 0,*.__value_|__ptr_" },
	{ CONTENTS_POINTEE, 0, "shared_ptr<*", "__ptr_" },

	{ CONTENTS_TEXT, DW_LANG_Rust, "&str|&mut str|*Box<str,*|&std::path::Path", "data_ptr",
	  "length" },
	{ CONTENTS_TEXT, DW_LANG_Rust, "String", "vec.buf.inner.ptr|vec.buf.ptr", "vec.len" },
	{ CONTENTS_SEQUENCE, DW_LANG_Rust, "&\\[*|&mut \\[*|*Box<\\[*", "data_ptr", "length" },
	{ CONTENTS_SEQUENCE, DW_LANG_Rust, "Vec<*", "buf.inner.ptr|buf.ptr", "len",
	  .has_type_parameter = true },

	{ CONTENTS_TEXT, DW_LANG_Go, "string", "str", "len" },
	{ CONTENTS_SEQUENCE, DW_LANG_Go, "\\[]*", "array", "len" },
};

#define MAX_PATH_TEXT 128

/* Copies the text up to the next of @ends, and moves past that. False at the end. */
static bool take_word(const char **text, const char *ends, char word[MAX_PATH_TEXT])
{
	size_t length = strcspn(*text, ends);

	if (!length || length >= MAX_PATH_TEXT)
		return false;
	*(char *)mempcpy(word, *text, length) = '\0';
	*text += length + ((*text)[length] != '\0');
	return true;
}

static bool matches(const char *globs, const char *name)
{
	char glob[MAX_PATH_TEXT];

	while (take_word(&globs, "|", glob)) {
		if (!fnmatch(glob, name, 0))
			return true;
	}
	return false;
}

static bool follow_steps(struct value *value, const char *steps)
{
	struct members members = {};
	char step[MAX_PATH_TEXT];

	if (!take_word(&steps, ".", step))
		return true;
	if (type__class(&value->type) != TYPE_RECORD ||
	    error__ignore(value__members(value, &members)))
		return false;
	vec_for_each(member, &members) {
		struct value part = *value;

		if (!member->is_static && !fnmatch(step, member->name, 0) &&
		    !error__ignore(value__enter(&part, member)) && follow_steps(&part, steps)) {
			*value = part;
			return true;
		}
	}
	return false;
}

static bool follow(const struct value *whole, const char *paths, struct value *part)
{
	char steps[MAX_PATH_TEXT];

	while (take_word(&paths, "|", steps)) {
		*part = *whole;
		if (follow_steps(part, steps))
			return true;
	}
	return false;
}

static bool read_number(const struct value *whole, const char *paths, enum type_class class,
			const struct expr **number)
{
	struct value part;

	if (!follow(whole, paths, &part) || type__class(&part.type) != class)
		return false;
	*number = value__read(&part);
	return true;
}

/* *@pointer is NULL for an array. */
static bool find_first(const struct value *whole, const char *paths, struct value *first,
		       const struct expr **pointer)
{
	if (!follow(whole, paths, first))
		return false;
	for (int depth = 0; language_of(&first->type.die) == DW_LANG_Rust &&
			    type__class(&first->type) == TYPE_RECORD;
	     depth++) {
		if (depth == MAX_TYPE_DEPTH || !follow_steps(first, "*"))
			return false;
	}
	*pointer = type__class(&first->type) == TYPE_POINTER ? value__read(first) : NULL;
	return (*pointer || type__class(&first->type) == TYPE_ARRAY) && value__follow(first);
}

static bool take_type_parameter(struct type whole, struct type *element)
{
	die_for_each_child(child, &whole.die) {
		if (dwarf_tag(&child) == DW_TAG_template_type_parameter)
			return type__of(&child, element);
	}
	return false;
}

static bool allow_for_short_text(const struct layout_rule *rule, const struct value *whole,
				 struct library_contents *contents)
{
	struct expr_pool *pool = whole->frame->pool;
	const struct expr *is_long, *count, *pointer;
	struct value first;

	if (!read_number(whole, rule->is_long, TYPE_INTEGER, &is_long) ||
	    !read_number(whole, rule->short_count, TYPE_INTEGER, &count) ||
	    !find_first(whole, rule->short_start, &first, &pointer))
		return false;
	if (rule->shares_byte) {
		if (first.offset != whole->offset + 1)
			return false;
		is_long = expr__bits(pool, count, 0, 1, false);
		count = expr__bits(pool, count, 1, 7, false);
	}
	value__of_memory(&contents->first, whole->frame, whole->name, &first.type,
			 expr__select(pool, is_long, value__address(&contents->first),
				      value__address(&first)));
	contents->count = expr__select(pool, is_long, contents->count, count);
	return true;
}

static bool count_to_end(const struct layout_rule *rule, const struct value *whole,
			 const struct expr *start, struct library_contents *contents)
{
	struct expr_pool *pool = whole->frame->pool;
	const struct expr *end;
	u64 size;

	type__complete(whole->frame->debuginfo, &contents->first.type);
	size = type__size(&contents->first.type);
	if (!start || !size || !read_number(whole, rule->end, TYPE_POINTER, &end))
		return false;
	contents->count = expr__with_constant(
		pool, EXPR_DIVIDE, expr__binary(pool, EXPR_SUBTRACT, end, start, false), size);
	return true;
}

static bool apply(const struct layout_rule *rule, const struct value *whole,
		  struct library_contents *contents)
{
	const struct expr *pointer = NULL;

	*contents = (struct library_contents){ rule->kind };
	if (rule->kind == CONTENTS_OPTIONAL ?
		    !follow(whole, rule->start, &contents->first) :
		    !find_first(whole, rule->start, &contents->first, &pointer))
		return false;
	contents->first.name = whole->name;
	contents->count = pointer;
	if (rule->has_type_parameter && !take_type_parameter(whole->type, &contents->first.type))
		return false;
	if (rule->end)
		return count_to_end(rule, whole, pointer, contents);
	if (rule->count && !read_number(whole, rule->count, TYPE_INTEGER, &contents->count))
		return false;
	return rule->is_long ? allow_for_short_text(rule, whole, contents) :
			       contents->count != NULL;
}

/* clang leaves out what the library should describe. The ABI fixes a pointer and then a length. */
static bool open_declared_string(struct value whole, struct library_contents *contents)
{
	struct expr_pool *pool = whole.frame->pool;
	u64 word = pool->arch->pointer_size;
	const struct expr *address;
	struct dies scopes = {};
	struct made_types *types;
	struct type character;

	if (!dwarf_hasattr(&whole.type.die, DW_AT_declaration) ||
	    !starts_with(dwarf_diename(&whole.type.die), "basic_string<char,"))
		return false;
	scopes_around(pool->arena, &whole.type.die, &scopes);
	if (!scopes.count || !die__has_name(&scopes.items[scopes.count - 1], "__cxx11"))
		return false;
	types = arena__new(pool->arena, struct made_types);
	if (error__ignore(
		    made_types__open(types, pool->arena, pool->arch, whole.frame->is_big_endian)) ||
	    !made_types__named(types, "char", &character))
		return false;
	address = value__address(&whole);
	*contents = (struct library_contents){ CONTENTS_TEXT };
	contents->count = expr__load(pool, expr__add(pool, address, word), word);
	value__of_memory(&contents->first, whole.frame, whole.name, &character,
			 expr__load(pool, address, word));
	return true;
}

/* Go describes "type IDs []int" as a struct of that name, and says which kind it is. */
static const char *name_of(struct type *type, int language)
{
	enum {
		DW_AT_go_kind = 0x2900,
		GO_SLICE = 23,
		GO_STRING = 24
	};
	u64 kind;

	if (language != DW_LANG_Go || !die__number(&type->die, DW_AT_go_kind, &kind))
		return dwarf_diename(&type->die);
	return kind == GO_SLICE ? "[]" : kind == GO_STRING ? "string" : NULL;
}

/* A call that is passed the owner of some memory may change or free that, and its length too. */
static bool may_be_gone(const struct value *value, int language, const char *name)
{
	return value__is_recalled(value) && language != DW_LANG_Go && *name != '&' &&
	       !starts_with(name, "basic_string_view<") && !starts_with(name, "optional<");
}

static bool open_by_rules(const struct value *value, int language, const char *name,
			  struct library_contents *contents)
{
	for (size_t i = 0; i < ARRAY_SIZE(rules); i++) {
		if (rules[i].language == language && matches(rules[i].name, name) &&
		    apply(&rules[i], value, contents))
			return true;
	}
	return false;
}

bool open_contents(const struct value *value, struct library_contents *contents)
{
	struct type type = value->type;
	int language = language_of(&type.die);
	const char *name = type__class(&type) == TYPE_RECORD ? name_of(&type, language) : NULL;

	if (!name || is_written_in_c(&type.die))
		return false;
	if (language != DW_LANG_Rust && language != DW_LANG_Go)
		language = 0;
	if ((language || !open_declared_string(*value, contents)) &&
	    !open_by_rules(value, language, name, contents))
		return false;
	contents->is_array = contents->kind == CONTENTS_POINTEE && strstr(name, "[]");
	if (may_be_gone(value, language, name)) {
		value__lose(&contents->first, ABSENT_GONE_AT_RETURN);
		if (contents->kind != CONTENTS_POINTEE)
			contents->count =
				expr__absent(value->frame->pool, ABSENT_GONE_AT_RETURN, NULL);
	}
	return true;
}
