// SPDX-License-Identifier: GPL-2.0
#define DEFINES_SUGGESTIONS
#include "util/base/suggest.h"

#include <string.h>
#include <sys/param.h>

#include "util/base/strbuf.h"

#define MAX_EDITS 3
#define MAX_TYPED_LENGTH 250
#define MIN_PART_LENGTH 4
#define MAX_LISTED_NAMES 6

struct suggestions suggestions_for(const char *typed)
{
	size_t length = strlen(typed);

	return (struct suggestions){ typed, length, MIN((length + 2) / 4, MAX_EDITS) };
}

static char fold(char c)
{
	return c >= 'A' && c <= 'Z' ? (char)(c - 'A' + 'a') : c;
}

/*
 * The insertions, deletions, replacements and swaps between two texts, or more than @limit. Only
 * the cells within @limit of the diagonal are worked out, and most names fail in the first rows.
 */
static unsigned int count_edits(const char *a, size_t a_length, const char *b, size_t b_length,
				unsigned int limit)
{
	unsigned int rows[3][MAX_TYPED_LENGTH + MAX_EDITS + 2];

	if (a_length > b_length + limit || b_length > a_length + limit)
		return limit + 1;
	for (unsigned int j = 0; j <= limit + 1; j++)
		rows[0][j] = j;
	for (size_t i = 1; i <= a_length; i++) {
		unsigned int *row = rows[i % 3], *above = rows[(i + 2) % 3],
			     *two_above = rows[(i + 1) % 3];
		size_t first = i > limit ? i - limit : 1, last = MIN(i + limit, b_length);
		unsigned int least = row[first - 1] = first == 1 ? i : limit + 1;

		for (size_t j = first; j <= last; j++) {
			row[j] = MIN(MIN(row[j - 1], above[j]) + 1,
				     above[j - 1] + (fold(a[i - 1]) != fold(b[j - 1])));
			if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
				row[j] = MIN(row[j], two_above[j - 2] + 1);
			least = MIN(least, row[j]);
		}
		row[last + 1] = limit + 1;
		if (least > limit)
			return limit + 1;
	}
	return rows[a_length % 3][b_length];
}

/* Ties go by name, so that the order of the candidates does not matter. */
static int suggestion__compare(const struct suggestion *a, const struct suggestion *b)
{
	return COMPARE(a->rank, b->rank)				   ?:
		       memcmp(a->name, b->name, MIN(a->length, b->length)) ?:
		       COMPARE(a->length, b->length);
}

static void suggestions__insert(struct suggestions *suggestions, struct suggestion new)
{
	struct suggestion *best = suggestions->best;
	size_t at = 0;

	while (at < suggestions->count && suggestion__compare(&best[at], &new) < 0)
		at++;
	if (at == MAX_SUGGESTIONS ||
	    (at < suggestions->count && !suggestion__compare(&best[at], &new)))
		return;
	suggestions->count = MIN(suggestions->count + 1, MAX_SUGGESTIONS);
	memmove(&best[at + 1], &best[at], (suggestions->count - at - 1) * sizeof(*best));
	best[at] = new;
}

void suggestions__consider_n(struct suggestions *suggestions, const char *name, size_t length)
{
	bool has_close_name = suggestions->count && suggestions->best[0].rank <= MAX_EDITS;
	const char *typed = suggestions->typed;
	unsigned int edits;

	if (!length || suggestions->length > MAX_TYPED_LENGTH ||
	    (length == suggestions->length && !memcmp(name, typed, length)))
		return;
	edits = count_edits(typed, suggestions->length, name, length, suggestions->max_edits);
	if (edits <= suggestions->max_edits) {
		if (!has_close_name || edits < suggestions->max_edits)
			suggestions->count = 0;
		suggestions->max_edits = edits;
		suggestions__insert(suggestions, (struct suggestion){ name, length, edits });
	} else if (!has_close_name && suggestions->length >= MIN_PART_LENGTH &&
		   memmem(name, length, typed, suggestions->length)) {
		suggestions__insert(suggestions,
				    (struct suggestion){ name, length, MAX_EDITS + length });
	}
}

void suggestions__consider(struct suggestions *suggestions, const char *name)
{
	if (name)
		suggestions__consider_n(suggestions, name, strlen(name));
}

struct error *error__suggest(struct error *error, const struct suggestions *suggestions)
{
	if (suggestions->count)
		error__hint(error, "Did you mean")->suggests = true;
	for (size_t i = 0; i < suggestions->count; i++) {
		bool is_last = i + 1 == suggestions->count;
		const char *joint = is_last ? " or" : ",";

		error__append(error, "%s '%.*s'%s", i ? joint : "",
			      (int)suggestions->best[i].length, suggestions->best[i].name,
			      is_last ? "?" : "");
	}
	return error;
}

struct error *error__suggest_from(struct error *error, const char *typed,
				  const struct strings *names)
{
	struct suggestions suggestions = suggestions_for(typed);

	vec_for_each(name, names)
		suggestions__consider(&suggestions, *name);
	return error__suggest(error, &suggestions);
}

const char *list_names(struct arena *arena, const struct strings *names, const char *conjunction)
{
	size_t count = names->count > MAX_LISTED_NAMES ? MAX_LISTED_NAMES - 1 : names->count;
	STRBUF(text);

	for (size_t i = 0; i < count; i++) {
		if (i && i + 1 == names->count)
			strbuf__addf(&text, " %s ", conjunction);
		else if (i)
			strbuf__add(&text, ", ");
		strbuf__add(&text, names->items[i]);
	}
	if (count < names->count)
		strbuf__addf(&text, " %s %zu more", conjunction, names->count - count);
	return arena__strdup(arena, strbuf__str(&text));
}
