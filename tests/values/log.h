/* SPDX-License-Identifier: GPL-2.0 */
#ifndef VALUES_LOG_H
#define VALUES_LOG_H

/* What a generated file and the program or module around it need of each other. */

void run_cases(void);

/* Logs "PROBE ARGUMENT VALUE": what that argument of that probe must record. */
void note_long(int probe, int argument, long long value);
void note_int(int probe, int argument, int value);
void note_unsigned(int probe, int argument, unsigned int value);

/* Passes it as printf() gets it. Were all widened, compilers would keep only the wide copy. */
#define note(probe, argument, value)      \
	_Generic((value) + 0, int         \
		 : note_int, unsigned int \
		 : note_unsigned, default \
		 : note_long)(probe, argument, value)

/* Makes an object's address known to code that the optimizer cannot see. */
void escape(const void *object);

/* Strings and arrays are compared by this digest of their elements. */
#define DIGEST(so_far, element) ((unsigned long long)(so_far)*31 + (long long)(element))

static inline long long digest_text(const char *text)
{
	unsigned long long digest = 0;

	while (*text)
		digest = DIGEST(digest, *text++);
	return (long long)digest;
}

#endif
