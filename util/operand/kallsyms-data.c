// SPDX-License-Identifier: GPL-2.0
/* kallsyms has no sections, but the linker's marks show where those start and end. */
#include "util/operand/kallsyms-data.h"

#include "util/base/string.h"

int count_kallsyms_named(const struct kallsyms *kallsyms, const char *name,
			 const struct kallsym **last)
{
	int count = 0;

	vec_for_each(kallsym, kallsyms) {
		if (streq(kallsym->name, name)) {
			*last = kallsym;
			count++;
		}
	}
	return count;
}

static const struct kallsym *find_mark(const struct kallsyms *kallsyms, const char *name)
{
	vec_for_each(kallsym, kallsyms) {
		if (!kallsym->module && streq(kallsym->name, name))
			return kallsym;
	}
	return NULL;
}

static bool lies_between(const struct kallsyms *kallsyms, const struct kallsym *variable,
			 const char *start_mark, const char *end_mark)
{
	const struct kallsym *start = find_mark(kallsyms, start_mark),
			     *end = find_mark(kallsyms, end_mark);

	if (!start || !end)
		return false;
	if (end->address)
		return variable->address >= start->address && variable->address < end->address;
	/* Hidden addresses are still in order. Of those that are equal, marks come last. */
	while (start > kallsyms->items && starts_with(start->name, "__"))
		start--;
	return variable >= start && variable < end;
}

enum absence doubt_kallsym(const struct kallsyms *kallsyms, const struct kallsym *variable)
{
	if (variable->type == 'A' ||
	    lies_between(kallsyms, variable, "__per_cpu_start", "__per_cpu_end"))
		return ABSENT_PER_CPU;
	if (!variable->module)
		return lies_between(kallsyms, variable, "__init_begin", "__init_end") ?
			       ABSENT_INIT_DATA :
			       PRESENT;
	if (!variable->address)
		return ABSENT_MAYBE_PER_CPU;
	/* A module's per-CPU variables get the addresses that follow the kernel's own. */
	return lies_between(kallsyms, variable, "__per_cpu_start", "_end") ? ABSENT_PER_CPU :
									     PRESENT;
}
