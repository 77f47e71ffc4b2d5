// SPDX-License-Identifier: GPL-2.0
/*
 * Which of the functions that a name fits are meant:
 *
 *   area          all that have this name, in any scope; in Go there must be only one
 *   Box::area     the one whose whole path this is, or else the only one whose path ends so
 *   area(int)     those whose types are spelled so, or else all that they fit
 */
#include "util/place/function/match.h"

#include <errno.h>

#include "util/base/string.h"
#include "util/base/suggest.h"

static bool has_exact_path(const struct function_match *match)
{
	return match->quality.path == MATCH_EXACT;
}

static bool has_exact_types(const struct function_match *match)
{
	return match->quality.types == MATCH_EXACT;
}

/* Keeps only those that are @preferred, if there are any. */
static void prefer(struct function_matches *matches,
		   bool (*preferred)(const struct function_match *match))
{
	size_t kept = 0;

	vec_for_each(match, matches) {
		if (preferred(match))
			matches->items[kept++] = *match;
	}
	matches->count = kept ?: matches->count;
}

/* Go generates wrappers that call the real function: (*T).M for T.M, F[int] for F[go.shape.int]. */
static bool may_be_go_wrapper(const struct function_match *match)
{
	if (!match->is_go)
		return false;
	return strstr(match->full_name, "(*") ||
	       (strchr(match->full_name, '[') && !strstr(match->full_name, "go.shape."));
}

static int go_wrapper_depth(const struct function_match *match)
{
	return may_be_go_wrapper(match) + (match->is_go && strstr(match->full_name, "(*") &&
					   !strstr(match->full_name, "go.shape."));
}

static int compare_go_matches(const void *a, const void *b)
{
	const struct function_match *left = a, *right = b;

	return strcmp(left->path, right->path) ?:
		       COMPARE(go_wrapper_depth(left), go_wrapper_depth(right));
}

static void drop_go_wrappers(struct function_matches *matches)
{
	size_t kept = 0;

	vec__sort(matches, compare_go_matches);
	vec_for_each(match, matches) {
		const struct function_match *last = kept ? &matches->items[kept - 1] : NULL;

		if (!last || !match->is_go || !streq(last->path, match->path) ||
		    go_wrapper_depth(last) == go_wrapper_depth(match))
			matches->items[kept++] = *match;
	}
	matches->count = kept;
}

static bool has_types(const struct source_name *name)
{
	for (size_t i = 0; i < name->count; i++) {
		if (name->parts[i].arguments.length || name->parts[i].parameters.length)
			return true;
	}
	return name->trait.length;
}

static void collect_paths(struct arena *arena, const struct function_matches *matches,
			  struct strings *paths)
{
	vec_for_each(match, matches)
		vec__push(arena, paths, match->path);
	strings__sort_unique(paths);
}

struct error *choose_source_names(struct target *target, struct name_pattern pattern,
				  struct function_matches *matches)
{
	struct context *context = target->context;
	struct strings paths = {};
	struct source_name typed;
	bool is_go, is_bare;

	if (!matches->count)
		return NULL;
	is_go = matches->items[matches->count - 1].is_go;
	if (is_go)
		drop_go_wrappers(matches);
	if (pattern.is_glob || !source_name__parse(pattern.text, is_go, &typed))
		return NULL;
	is_bare = typed.count == 1 && !has_types(&typed) && !is_go;
	if (!is_bare)
		prefer(matches, has_exact_path);
	if (has_types(&typed))
		prefer(matches, has_exact_types);
	collect_paths(context->arena, matches, &paths);
	if (paths.count == 1 || is_bare || matches->items->quality.is_by_trait ||
	    has_exact_path(matches->items))
		return NULL;
	return error__hint(error__new(ENOTUNIQ, "'%s' could mean %s.", pattern.text,
				      list_names(context->arena, &paths, "or")),
			   "Give more of the name.");
}
