/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_LANG_SOURCE_NAME_H
#define PERF_LANG_SOURCE_NAME_H

#include "util/base/strbuf.h"
#include "util/lang/type-match.h"

/*
 * A function's name in C++, Rust or Go, cut into its parts, so that what the user types can be
 * compared with what a symbol or DWARF says:
 *
 *	ns::Box<int>::area(int) const	ns, Box <int>, area (int) const
 *	<ns::Box as Shape>::area	ns, Box, area; of the trait Shape
 *	net/http.(*Server).Serve	net, http, *Server, Serve
 *
 * It points into the text that it was parsed from.
 */

#define MAX_NAME_PARTS 32

struct name_part {
	struct span word;
	struct span arguments;	/* of a template or a generic, with the brackets */
	struct span parameters; /* with the brackets and qualifiers */
	bool is_pointer;	/* a Go receiver */
};

struct source_name {
	const char *text;
	bool is_go;
	bool is_absolute; /* it starts with "::" */
	struct name_part parts[MAX_NAME_PARTS];
	size_t count;
	struct span trait;
	size_t type_parts; /* how many of the parts name the type that has the trait */
};

/* False if it has no parts, or too many. */
bool source_name__parse(const char *text, bool is_go, struct source_name *name);

static inline const struct name_part *source_name__last(const struct source_name *name)
{
	return &name->parts[name->count - 1];
}

/* Adds what all overloads and instances have in common: "ns::Box::area". */
void source_name__format_path(const struct source_name *name, struct strbuf *text);

/* The length of its text without the function's own parameters. */
size_t source_name__length_without_parameters(const struct source_name *name);

struct name_match {
	enum match path;  /* loose if @typed is only its tail */
	enum match types; /* of arguments, parameters, receiver and trait */
	bool is_by_trait; /* @typed names a trait's method, for any type */
};

/* Neither member is MATCH_NONE if it is true. */
bool source_name__matches(const struct source_name *typed, const struct source_name *actual,
			  struct name_match *match);

/* Whether @glob matches the name as it is printed, its path, or a tail of that. */
bool source_name__matches_glob(const struct source_name *name, const char *glob);

#endif
