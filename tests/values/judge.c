// SPDX-License-Identifier: GPL-2.0
/*
 * Usage: judge FOLDER
 *
 * Compares what a generated program logged with what its probes recorded, hit by hit. Prints each
 * fault, then "RIGHT REFUSED UNCOUNTED WRONG", counting each value in the log:
 *
 *   right       recorded as logged
 *   refused     not recorded, and perf said why
 *   uncounted   perf warned that the hits may differ from the passes, and they do
 *   wrong       all else
 *
 * FOLDER holds log, trace, definitions, and warned: the numbers of the probes that had that
 * warning.
 */
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "log.h"

#define MAX_PROBES 512
#define MAX_ARGUMENTS 8

enum verdict {
	RIGHT,
	REFUSED,
	UNCOUNTED,
	WRONG,
	VERDICTS
};

struct argument {
	long long *logged;
	int log_count;
	unsigned long long bitfield_widths; /* bit N: some site reads it as N unsigned bits */
	int lacking, differing;
	char *fault;
};

static struct probe {
	struct argument arguments[MAX_ARGUMENTS];
	int hits;
	bool is_defined;
	bool is_warned;
} probes[MAX_PROBES];

static struct probe *probe_at(const char *digits)
{
	unsigned long number = strtoul(digits, NULL, 10);

	if (number >= MAX_PROBES)
		abort();
	return &probes[number];
}

static void read_lines(const char *path, void (*take)(char *line))
{
	FILE *file = fopen(path, "r");
	char *line = NULL;
	size_t size = 0;

	if (!file) {
		perror(path);
		exit(2);
	}
	while (getline(&line, &size, file) > 0)
		take(line);
	free(line);
	fclose(file);
}

static void take_note(char *line)
{
	struct probe *probe = probe_at(strsep(&line, " "));
	struct argument *argument = &probe->arguments[strtoul(line, &line, 10) % MAX_ARGUMENTS];

	argument->logged =
		reallocarray(argument->logged, argument->log_count + 1, sizeof(long long));
	if (!argument->logged)
		abort();
	argument->logged[argument->log_count++] = strtoll(line, NULL, 10);
}

static void take_warning(char *line)
{
	probe_at(line)->is_warned = true;
}

/* What follows " aN" and @ending in @line, or NULL. */
static char *find_argument(char *line, int number, const char *ending)
{
	char name[32], *found;

	snprintf(name, sizeof(name), " a%d%s", number, ending);
	found = strstr(line, name);
	return found ? found + strlen(name) : NULL;
}

static void take_definition(char *line)
{
	struct probe *probe = probe_at(strchr(line, '/') + strlen("/p"));

	probe->is_defined = true;
	for (int i = 0; i < MAX_ARGUMENTS; i++) {
		char *operand = find_argument(line, i, "_bits="),
		     *type = operand ? strchr(operand, ':') : NULL;

		if (type && type[1] == 'b')
			probe->arguments[i].bitfield_widths |= 1ULL
							       << strtoul(type + 2, NULL, 10) % 64;
	}
}

/* A number, "text" or {1,2,3}. */
static long long parse_value(char *text)
{
	unsigned long long digest = 0;

	if (*text == '"') {
		while (*++text && *text != '"')
			digest = DIGEST(digest, *text);
		return (long long)digest;
	}
	if (*text != '{')
		return (long long)strtoull(text, NULL, 0);
	while (*text == '{' || *text == ',')
		digest = DIGEST(digest, strtoull(text + 1, &text, 0));
	return (long long)digest;
}

/* The kernel cannot extend the sign of a bitfield, and the name says so. */
static bool is_same(const struct argument *argument, long long recorded, long long logged)
{
	for (int width = 1; logged < 0 && width < 64; width++) {
		if (argument->bitfield_widths >> width & 1 &&
		    (unsigned long long)recorded == (logged & ((1ULL << width) - 1)))
			return true;
	}
	return recorded == logged;
}

static void take_hit(char *line)
{
	char *event = strstr(line, ": p");
	struct probe *probe = probe_at(event + strlen(": p"));
	int hit = probe->hits++;

	for (int i = 0; i < MAX_ARGUMENTS; i++) {
		struct argument *argument = &probe->arguments[i];
		char *value = find_argument(event, i, "=") ?: find_argument(event, i, "_bits=");

		argument->lacking += !value;
		if (!value || hit >= argument->log_count ||
		    is_same(argument, parse_value(value), argument->logged[hit]))
			continue;
		if (!argument->differing++ &&
		    asprintf(&argument->fault, "is %.*s at hit %d, not %lld",
			     (int)strcspn(value, " \n"), value, hit, argument->logged[hit]) < 0)
			abort();
	}
}

static void judge(const char *folder, int number, int index, int counts[VERDICTS])
{
	const struct probe *probe = &probes[number];
	const struct argument *argument = &probe->arguments[index];

	if (!probe->is_defined) {
		counts[REFUSED] += argument->log_count;
	} else if (probe->hits == argument->log_count) {
		counts[RIGHT] += argument->log_count - argument->lacking - argument->differing;
		counts[REFUSED] += argument->lacking;
		counts[WRONG] += argument->differing;
		if (argument->differing)
			printf("%s: p%d a%d %s\n", folder, number, index, argument->fault);
	} else if (probe->is_warned) {
		counts[UNCOUNTED] += argument->log_count;
	} else {
		counts[WRONG] += argument->log_count ?: probe->hits;
		if (!index)
			printf("%s: p%d has %d hits, not %d\n", folder, number, probe->hits,
			       argument->log_count);
	}
}

int main(int argc, char **argv)
{
	int counts[VERDICTS] = {};

	if (argc != 2 || chdir(argv[1])) {
		fputs("usage: judge FOLDER\n", stderr);
		return 2;
	}
	read_lines("log", take_note);
	read_lines("warned", take_warning);
	read_lines("definitions", take_definition);
	read_lines("trace", take_hit);
	for (int number = 0; number < MAX_PROBES; number++) {
		const struct probe *probe = &probes[number];

		/* A line that never runs logs nothing, and must not be hit. */
		for (int i = 0; i < MAX_ARGUMENTS; i++) {
			if (probe->arguments[i].log_count || (!i && probe->hits))
				judge(argv[1], number, i, counts);
		}
	}
	printf("%d %d %d %d\n", counts[RIGHT], counts[REFUSED], counts[UNCOUNTED], counts[WRONG]);
	return 0;
}
