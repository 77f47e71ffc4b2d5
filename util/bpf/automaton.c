// SPDX-License-Identifier: GPL-2.0
/* A state is the set of positions in the pattern that the text so far can have led to. */
#include "util/bpf/automaton.h"

#include <errno.h>
#include <string.h>

#include "util/base/glob.h"
#include "util/base/strmap.h"

#define MAX_STATES 4200

struct automaton_builder {
	struct arena *arena;
	const char *pattern;
	size_t length;
	struct strings sets; /* for each position and the end, 'y' or 'n' */
	struct strmap numbers;
};

/* A star can match nothing, and makes all earlier positions needless. */
static void pass_stars(const struct automaton_builder *builder, char *set)
{
	for (size_t i = 0; i < builder->length; i++) {
		if (set[i] == 'y' && builder->pattern[i] == '*') {
			memset(set, 'n', i);
			set[i + 1] = 'y';
		}
	}
}

static size_t with_verdict(size_t number, bool fits)
{
	return number | (size_t)fits << AUTOMATON_FITS_SHIFT;
}

static size_t number_of(struct automaton_builder *builder, const char *set)
{
	const char *first = strchr(set, 'y');
	size_t *number = strmap__get(&builder->numbers, set);
	bool fits = set[builder->length] == 'y';

	if (builder->pattern[first - set] == '*' && fits &&
	    first - set == (ptrdiff_t)builder->length - 1)
		return with_verdict(AUTOMATON_ACCEPTS, true);
	if (!number) {
		number = arena__new(builder->arena, size_t);
		*number = AUTOMATON_START + builder->sets.count;
		set = *vec__push(builder->arena, &builder->sets,
				 arena__strdup(builder->arena, set));
		strmap__set(builder->arena, &builder->numbers, set, number);
	}
	return with_verdict(*number, fits);
}

static size_t follow(struct automaton_builder *builder, const char *set, char c, char *next)
{
	bool is_alive = false;

	for (const char *at = strchr(set, 'y'); at; at = strchr(at + 1, 'y')) {
		const char *element = builder->pattern + (at - set);
		const char *rest = *element == '*' ? element : glob_step(element, c);

		if (!rest)
			continue;
		if (!is_alive)
			memset(next, 'n', builder->length + 1);
		is_alive = true;
		next[rest - builder->pattern] = 'y';
	}
	if (!is_alive)
		return AUTOMATON_REJECTS;
	pass_stars(builder, next);
	return number_of(builder, next);
}

static void add_blind_state(struct arena *arena, struct automaton *automaton, size_t next)
{
	struct automaton_state *state = vec__push(arena, automaton, (struct automaton_state){});

	for (size_t c = 0; c < ARRAY_SIZE(state->next); c++)
		state->next[c] = next;
}

struct error *automaton__of_glob(struct arena *arena, const char *pattern,
				 struct automaton *automaton)
{
	ARENA(work);
	struct automaton_builder builder = { &work, pattern, strlen(pattern) };
	char *next = arena__alloc(&work, builder.length + 2, 1);

	memset(next, 'n', builder.length + 1);
	next[0] = 'y';
	pass_stars(&builder, next);
	add_blind_state(arena, automaton, AUTOMATON_REJECTS);
	add_blind_state(arena, automaton, with_verdict(AUTOMATON_ACCEPTS, true));
	while (automaton->count + 1 < AUTOMATON_START)
		add_blind_state(arena, automaton, automaton->count + 1);
	add_blind_state(arena, automaton, number_of(&builder, next));
	for (size_t i = 0; i < builder.sets.count; i++) {
		struct automaton_state *state;

		if (builder.sets.count > MAX_STATES)
			return error__new(EINVAL,
					  "The pattern \"%s\" is too intricate for a filter.",
					  pattern);
		state = vec__push(arena, automaton, (struct automaton_state){});
		for (size_t c = 0; c < ARRAY_SIZE(state->next); c++)
			state->next[c] = follow(&builder, builder.sets.items[i], (char)c, next);
	}
	while (automaton->count & (automaton->count - 1))
		add_blind_state(arena, automaton, AUTOMATON_REJECTS);
	return NULL;
}
