/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_BASE_ERROR_H
#define PERF_BASE_ERROR_H

#include "util/base/arena.h"

/*
 * A function that can fail returns NULL or an error, which the caller then owns. Its texts are for
 * the user: whole sentences, no final newline.
 *
 * The hint is kept apart from the message, since a script must get only perf's lines:
 *
 *	return error__hint(error__new(ENOENT, "No such line."), "Try --line.");
 */
struct error {
	int code;      /* a positive errno value */
	char *message; /* what failed, in perf's words if perf has any */
	char *excerpt; /* the user's text with a mark under the fault, or NULL */
	char *hint;    /* the details and the next step, or NULL */
	bool suggests; /* the hint offers other names: see suggest.h */
	char *text;    /* use error__text() */
};

__must_check __printf(2, 3) struct error *error__new(int code, const char *format, ...)
	__attribute__((returns_nonnull));

/* "TEXT: strerror(code)" */
__must_check __printf(2, 3) struct error *error__errno(int code, const char *format, ...)
	__attribute__((returns_nonnull));

/* These add text at the very start or the very end, and return the same error. */
__printf(2, 3) struct error *error__prepend(struct error *error, const char *format, ...)
	__attribute__((returns_nonnull));
__printf(2, 3) struct error *error__append(struct error *error, const char *format, ...)
	__attribute__((returns_nonnull));

/* Adds a line to the hint. */
__printf(2, 3) struct error *error__hint(struct error *error, const char *format, ...)
	__attribute__((returns_nonnull));

/* Adds a line to the message: for what perf says in several lines. */
__printf(2, 3) struct error *error__add_line(struct error *error, const char *format, ...)
	__attribute__((returns_nonnull));

/* Sets the excerpt. */
__printf(2, 3) struct error *error__quote(struct error *error, const char *format, ...)
	__attribute__((returns_nonnull));

/* Adds all that @other says, as a further failure. */
void error__include(struct error *error, struct error *other);

/* The first line of the message, for where the failure is only mentioned. */
char *error__headline(const struct error *error, struct arena *arena);

/* All the parts, each on lines of its own. Valid until the error is changed or freed. */
const char *error__text(struct error *error);

/* clang's analyzer ignores returns_nonnull and would follow a failure as if it were a success. */
#if defined(__clang_analyzer__) && !defined(DEFINES_ERRORS)
static inline struct error *error__nonnull(struct error *error)
{
	if (!error)
		__builtin_unreachable();
	return error;
}
#define error__new(...) error__nonnull(error__new(__VA_ARGS__))
#define error__errno(...) error__nonnull(error__errno(__VA_ARGS__))
#define error__prepend(...) error__nonnull(error__prepend(__VA_ARGS__))
#define error__append(...) error__nonnull(error__append(__VA_ARGS__))
#define error__hint(...) error__nonnull(error__hint(__VA_ARGS__))
#define error__add_line(...) error__nonnull(error__add_line(__VA_ARGS__))
#define error__quote(...) error__nonnull(error__quote(__VA_ARGS__))
#endif

void error__free(struct error *error);

/* For a failure that has a fallback: logs and frees the error. True if there was one. */
bool error__ignore(struct error *error);

/* For a step that runs even after a failure. Gives one error with both messages, or NULL. */
__must_check struct error *error__combine(struct error *first, struct error *second);

/* Passes a failure on to the caller. */
#define TRY(call)                                \
	do {                                     \
		struct error *failure_ = (call); \
		if (failure_)                    \
			return failure_;         \
	} while (0)

#endif
