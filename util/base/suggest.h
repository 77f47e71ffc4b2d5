/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_BASE_SUGGEST_H
#define PERF_BASE_SUGGEST_H

#include "util/base/error.h"
#include "util/base/vec.h"

#define MAX_SUGGESTIONS 3

/*
 * "Did you mean": the names closest to one that was not found. Those a few edits away come first,
 * whatever their case; failing that, the shortest that contain it.
 */
struct suggestions {
	const char *typed;
	size_t length;
	unsigned int max_edits; /* shrinks as closer names turn up */
	size_t count;
	struct suggestion {
		const char *name;
		size_t length;
		size_t rank;
	} best[MAX_SUGGESTIONS];
};

struct suggestions suggestions_for(const char *typed);

/* @name is not copied. It may be NULL, or a repeat. */
void suggestions__consider(struct suggestions *suggestions, const char *name);
void suggestions__consider_n(struct suggestions *suggestions, const char *name, size_t length);

/* These add the line " Did you mean 'a' or 'b'?", if any name is close, and return @error. */
struct error *error__suggest(struct error *error, const struct suggestions *suggestions)
	__attribute__((returns_nonnull));
struct error *error__suggest_from(struct error *error, const char *typed,
				  const struct strings *names) __attribute__((returns_nonnull));

/* "a, b @conjunction c", cut short if there are many. */
const char *list_names(struct arena *arena, const struct strings *names, const char *conjunction);

#ifdef __clang_analyzer__
#ifndef DEFINES_SUGGESTIONS
#define error__suggest(...) error__nonnull(error__suggest(__VA_ARGS__))
#define error__suggest_from(...) error__nonnull(error__suggest_from(__VA_ARGS__))
#endif
#endif

#endif
