// SPDX-License-Identifier: GPL-2.0
#include "util/probe/advice.h"

#include <errno.h>

#include "util/base/string.h"
#include "util/base/suggest.h"

/* The first glob that matches a spec with bad syntax gives the advice. */
static const struct {
	const char *glob;
	const char *advice;
} syntax_slips[] = {
	{ "[pr]:*/* *", "That is a line for tracefs. A spec is [GROUP:EVENT=]FUNC [ARG ...]." },
	{ "*:ret*", "A return probe is FUNC%return." },
	{ "*[:+;]*%return*", "Leave out either %return or the place inside the function." },
	{ "*%ret*", "A return probe is FUNC%return." },
	{ "*=*",
	  "A name has letters, digits and '_', and starts with no digit. A group is given as GROUP:EVENT=." },
	{ "*:[a-zA-Z_]*",
	  "A line is FUNC:NUMBER. For a function of a module, write -m MODULE FUNC. A tracepoint needs no adding: give GROUP:EVENT to --trace, or to perf record -e." },
	{ "*",
	  "A place is FUNC, FUNC:LINE, FUNC+BYTES, FUNC@FILE, FUNC%return, FILE:LINE or 0xADDRESS." },
};

static struct error *add_advice(struct error *error, const char *advice)
{
	return advice ? error__hint(error, "%s", advice) : error;
}

static const char *advice_on_argument_syntax(const char *arguments)
{
	if (strstr(arguments, " %return"))
		return "A return probe is FUNC%return, without a space.";
	if (ends_with(arguments, "-"))
		return "Quote the spec: the shell takes an unquoted '>' to mean a file.";
	if (strchr(arguments, ',') && !strchr(arguments, '('))
		return "Spaces alone separate the arguments.";
	return "An argument is [NAME=]EXPRESSION[:TYPE], in C. Put spaces on both sides of an operator, or on neither.";
}

struct error *advise_on_syntax(struct error *error, const char *spec)
{
	ARENA(scratch);
	const char *place = arena__strndup(&scratch, spec, strcspn(spec, " \t"));
	struct probe_spec parsed;
	size_t i = 0;

	if (!error__ignore(probe_spec__parse(&scratch, place, &parsed)))
		return add_advice(error, advice_on_argument_syntax(spec + strlen(place)));
	while (!glob_matches(syntax_slips[i].glob, i ? place : spec))
		i++;
	return add_advice(error, syntax_slips[i].advice);
}

static const char *advice_on_name(const char *name)
{
	if (strchr(name, ',') && !strpbrk(name, "(<"))
		return "For several functions, give -a once for each.";
	if (glob_matches("*.[ch]", name) || ends_with(name, ".cc") || ends_with(name, ".cpp"))
		return "A file needs a line, as in FILE:10. --line FILE shows those that can be probed.";
	if (starts_with(name, "./") || starts_with(name, "../"))
		return "To probe a program, write -x PROGRAM FUNC.";
	return NULL;
}

static const char *advice_on_missing_function(const struct error *error, struct target *target,
					      const struct probe_options *options,
					      const struct probe_point *point)
{
	const char *advice = advice_on_name(point->function.text);
	const struct symbol *symbol = symbols__named(target->symbols, point->function.text);

	if (advice || point->line || point->lazy_pattern || error->suggests)
		return advice;
	if (symbol && symbol->kind == SYMBOL_DATA)
		return "That is a variable. Probe a function, and name the variable after it.";
	if (target->kind == TARGET_KERNEL && !point->file && !options->finder.no_inlines)
		return "--funcs lists the kernel's functions. For a program add -x, and for a module that is not loaded -m.";
	if (error->hint)
		return NULL;
	if (point->file)
		return "That file has no such function. Leave out @FILE, and --explain shows which have.";
	if (options->finder.no_inlines)
		return "If it is only ever inlined, leave out --no-inlines. --funcs lists the others.";
	return "--funcs lists the functions.";
}

struct error *advise_on_point(struct error *error, struct target *target,
			      const struct probe_options *options, const struct probe_point *point)
{
	if (error->code == ENOENT && point->function.text)
		return add_advice(error, advice_on_missing_function(error, target, options, point));
	if (error->hint)
		return error;
	if (error->code == ERANGE)
		return add_advice(error, "An offset is in bytes. For a line, write FUNC:LINE.");
	if (error->code != ENXIO || !point->is_address)
		return error;
	if (target->kind == TARGET_PROGRAM)
		return add_advice(
			error,
			"In a program an address is a file offset, as objdump -dF shows it.");
	return add_advice(error, target->is_running ?
					 "Take it from /proc/kallsyms, or write FUNC+BYTES." :
					 "Take it from objdump -d, or write FUNC+BYTES.");
}

struct error *advise_on_arguments(struct error *error, struct target *target,
				  const struct probe_spec *spec)
{
	if (error->hint)
		return error;
	vec_for_each(argument, &spec->arguments) {
		const char *name = error->code == ENOENT ? argument->variable : NULL;
		const struct symbol *symbol = name ? symbols__named(target->symbols, name) : NULL;

		if (streq_or_null(name, "retval") || streq_or_null(name, "return"))
			return add_advice(error,
					  "The result is $retval, in single quotes for the shell.");
		if (symbol && symbol->kind == SYMBOL_FUNCTION)
			return add_advice(error, "For several functions, give -a once for each.");
	}
	return add_advice(error, "--vars lists the variables there, with their types.");
}

struct error *advise_on_pattern(struct error *error, struct probe_files *files, const char *pattern)
{
	struct arena *arena = files->context->arena;
	const char *event = pattern + strcspn(pattern, ":/");
	struct listed_probes probes = {};
	struct strings names = {};

	error__ignore(probe_files__read(files, &probes));
	vec_for_each(probe, &probes) {
		const struct definition *definition = &probe->definition;
		const char *name = definition->event;

		if (name && *event)
			name = arena__printf(arena, "%s:%s", definition->group, name);
		if (*event && streq_or_null(definition->event, event + 1))
			return error__hint(error, "Did you mean '%s'?", name);
		vec__push(arena, &names, name);
	}
	error = error__suggest_from(error, pattern, &names);
	return error->hint ? error : add_advice(error, "--list shows the events.");
}
