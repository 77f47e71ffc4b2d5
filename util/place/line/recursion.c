// SPDX-License-Identifier: GPL-2.0
/*
 * Detects recursion that the compiler has turned into a loop, whose inner calls no probe can see.
 *
 *	int gcd(int a, int b) { return b ? gcd(b, a % b) : a; }
 *
 * Such a loop has the same DWARF and line table as one that was written as a loop. Only the source
 * shows it: the function calls itself more often there than in the code.
 */
#include "util/place/line/recursion.h"

#include <string.h>

#include "util/dwarf/die.h"
#include "util/dwarf/search.h"
#include "util/place/function/split.h"
#include "util/place/line/body.h"
#include "util/source/text.h"
#include "util/source/written-calls.h"

struct function {
	struct target *target;
	Dwarf_Die origin;
	const char *name;
	int line;
};

static bool read_source(struct function *function, const char *file, struct source *source)
{
	struct target *target = function->target;

	return file && !error__ignore(source__read(
			       target, source_path(target->context->arena, &function->origin, file),
			       false, source));
}

static bool is_declared_in(const struct function *function, const struct source *source)
{
	return (size_t)function->line <= source->lines.count &&
	       strstr(source->lines.items[function->line - 1], function->name);
}

/* Tries the unit's own file first: finding a header's name needs the line table, which is slow. */
static bool find_source(struct function *function, struct source *source)
{
	Dwarf_Die unit;

	if (!dwarf_diecu(&function->origin, &unit, NULL, NULL) ||
	    !read_source(function, dwarf_diename(&unit), source))
		return false;
	return is_declared_in(function, source) ||
	       (read_source(function, die__file(&function->origin, DW_AT_decl_file), source) &&
		is_declared_in(function, source));
}

/* The real function that holds a copy. */
struct holder {
	struct code_ranges ranges;
	struct flow flow;
};

/* False also if its DWARF leaves out some calls. */
static bool holder__open(struct holder *holder, struct arena *arena, struct target *target,
			 struct image_addr pc)
{
	struct image_addr entry;
	Dwarf_Die die;

	if (!debuginfo__subprogram_at(target->debuginfo, pc, &die) || !die__entry(&die, &entry) ||
	    (!dwarf_hasattr(&die, DW_AT_call_all_calls) &&
	     !dwarf_hasattr(&die, DW_AT_GNU_all_call_sites)))
		return false;
	die_code_ranges(arena, target, &die, &holder->ranges);
	return code_ranges__contain(&holder->ranges, entry.value) &&
	       !error__ignore(flow__of_function(&holder->flow, arena, target, die, &holder->ranges,
						entry.value));
}

/* gcc does not always name the callee, and then the instruction has to tell. */
static bool calls_holder(const struct holder *holder, Dwarf_Die *site)
{
	const struct instruction *call;
	Dwarf_Addr after;
	u32 next;

	if (!call_site__return_address(site, &after) || !flow__find(&holder->flow, after, &next) ||
	    !next)
		return false;
	call = &holder->flow.code.items[next - 1];
	return call->has_destination &&
	       code_ranges__contain(&holder->ranges, call->destination.value);
}

static bool is_call_of(const struct holder *holder, Dwarf_Die *die, const char *name)
{
	int tag = dwarf_tag(die);
	Dwarf_Die callee;

	if (tag == DW_TAG_inlined_subroutine)
		return die__has_name(die, name) && !is_inlined_tail(die, NULL);
	if (call_site__callee(die, &callee))
		return die__has_name(&callee, name);
	return (tag == DW_TAG_call_site || tag == DW_TAG_GNU_call_site) &&
	       calls_holder(holder, die);
}

static size_t count_compiled_calls(const struct holder *holder, Dwarf_Die *scope, const char *name,
				   int depth)
{
	size_t count = 0;

	die_for_each_child(child, scope) {
		if (is_call_of(holder, &child, name))
			count++;
		else if (depth < MAX_DIE_DEPTH && dwarf_haschildren(&child))
			count += count_compiled_calls(holder, &child, name, depth + 1);
	}
	return count;
}

/* A loop that starts at @entry does not count, since each of its turns hits the probe. */
static bool has_loop(const struct flow *flow, const struct code_ranges *inside, u64 entry)
{
	vec_for_each(edge, &flow->back_edges) {
		if (edge->from < flow->code.count && edge->head < flow->code.count &&
		    flow__address(flow, edge->head) != entry &&
		    code_ranges__contain(inside, flow__address(flow, edge->from)) &&
		    code_ranges__contain(inside, flow__address(flow, edge->head)))
			return true;
	}
	return false;
}

/* Without a loop, the calls that are missing were dead, or were merged with others. */
static bool loops_instead(struct function *function, Dwarf_Die *copy, size_t written_calls)
{
	Dwarf_Die origin = die__origin(copy);
	struct code_ranges inside = {};
	struct holder holder = {};
	struct image_addr entry;
	size_t calls;
	ARENA(scratch);

	if (!die__entry(copy, &entry) || !holder__open(&holder, &scratch, function->target, entry))
		return false;
	calls = count_compiled_calls(&holder, copy, function->name, 0);
	/* gcc lists some calls under the abstract origin. */
	if (!die__equal(&origin, copy))
		calls += count_compiled_calls(&holder, &origin, function->name, 0);
	die_code_ranges(&scratch, function->target, copy, &inside);
	return calls < written_calls && has_loop(&holder.flow, &inside, entry.value);
}

/* Inlined copies serve only if there is no real body: gcc may list their calls under the caller. */
static void find_copies(struct function *function, struct arena *arena, struct dies *copies)
{
	struct dies namesakes = {}, inlined = {};
	int line;

	error__ignore(debuginfo__find_functions(function->target->debuginfo,
						literal_name(function->name), &namesakes));
	vec_for_each(die, &namesakes) {
		if (!dwarf_decl_line(die, &line) && line == function->line)
			vec__push(arena, dwarf_tag(die) == DW_TAG_subprogram ? copies : &inlined,
				  *die);
	}
	if (!copies->count)
		*copies = inlined;
}

static bool has_looped_recursion(struct function *function)
{
	struct dies copies = {};
	struct source source;
	size_t calls;
	ARENA(scratch);

	if (!find_source(function, &source))
		return false;
	calls = count_written_calls(&source.lines, function->line, function->name);
	if (calls)
		find_copies(function, &scratch, &copies);
	vec_for_each(copy, &copies) {
		if (loops_instead(function, copy, calls))
			return true;
	}
	return false;
}

static bool describe_function(const struct probe_place *start, struct function *function)
{
	Dwarf_Die scope = start->scope;

	if (!scope.addr || start->kind == PLACE_INSIDE)
		return false;
	*function = (struct function){ start->target, die__origin(&scope) };
	function->name = dwarf_diename(&function->origin);
	/* A virtual call names no callee in the DWARF. */
	return function->name && !dwarf_decl_line(&function->origin, &function->line) &&
	       function->line >= 1 && !dwarf_hasattr_integrate(&function->origin, DW_AT_virtuality);
}

bool is_written_recursively(const struct probe_place *start)
{
	struct function function;
	struct source source;

	return describe_function(start, &function) && find_source(&function, &source) &&
	       count_written_calls(&source.lines, function.line, function.name);
}

void warn_of_looped_recursion(const struct probe_places *starts)
{
	struct strmap seen = {};
	ARENA(scratch);

	vec_for_each(start, starts) {
		struct function function;
		const char *key;

		if (!describe_function(start, &function))
			continue;
		key = arena__printf(&scratch, "%s:%d", function.name, function.line);
		if (!strmap__get(&seen, key) && has_looped_recursion(&function))
			context__qualify(
				start->target->context, start->function,
				"The compiler seems to have turned a call of %s from itself into a loop. Such calls do not hit.",
				start->function);
		strmap__set(&scratch, &seen, key, key);
	}
}
