// SPDX-License-Identifier: GPL-2.0
#include "util/value/list.h"

#include "util/base/string.h"
#include "util/dwarf/line.h"
#include "util/dwarf/view.h"
#include "util/kernel/features.h"
#include "util/value/fetch.h"

static void describe(struct reader *reader, struct type *type, const struct reading *reading,
		     struct listed_variable *listed)
{
	struct type inner = *type;

	listed->type = type__name(reader->arena, type);
	listed->absence = reading->reason;
	listed->reason = reading__why(reading);
	if (reading->fields.count)
		listed->origin = reading->fields.items[0].facts.origin;
	if (type__is_address(type))
		type__inner(type, &inner);
	listed->has_members = type__class(&inner) == TYPE_RECORD;
	listed->is_string = is_string_type(type);
}

static void add_range(const struct reader *reader, Dwarf_Addr start, Dwarf_Addr end,
		      struct variable *variable, struct listed_variable *listed)
{
	const struct symbol *symbol = reader->place.symbol;
	u64 origin = symbol ? site__address(symbol->site).value : reader->place.pc.value;
	struct variable declared = *variable;
	struct reader there = *reader;
	struct reading reading;

	there.frame.pc.value = start;
	there.frame.view = LAST_VIEW;
	there.frame.at_entry &= start == reader->frame.pc.value;
	declared.reason = PRESENT;
	reader__read_variable(&there, &declared, &reading);
	if (start < end && !reading.reason)
		vec__push(reader->arena, &listed->ranges,
			  (struct offset_range){ (s64)(start - origin), (s64)(end - origin) });
}

/* A variable with one location has it throughout its scope, or else once the prologue has run. */
static void find_ranges(struct reader *reader, struct variable *variable,
			struct listed_variable *listed)
{
	Dwarf_Addr base, start, end, pc = reader->frame.pc.value;
	Dwarf_Attribute attribute;
	ptrdiff_t next = 0;
	Dwarf_Op *ops;
	size_t count;

	if (dwarf_attr(&variable->die, DW_AT_location, &attribute) &&
	    is_location_list(&attribute)) {
		while ((next = dwarf_getlocations(&attribute, next, &base, &start, &end, &ops,
						  &count)) > 0)
			add_range(reader, start, end, variable, listed);
		return;
	}
	while ((next = dwarf_ranges(&variable->scope, next, &base, &start, &end)) > 0) {
		size_t before = listed->ranges.count;
		struct image_addr body;

		add_range(reader, start, end, variable, listed);
		if (listed->ranges.count == before &&
		    prologue_end(&reader->frame.subprogram, (struct image_addr){ start }, &body))
			add_range(reader, body.value, end, variable, listed);
		if (listed->ranges.count == before && start < pc && pc < end)
			add_range(reader, pc, end, variable, listed);
	}
}

static enum variable_kind kind_of(const struct variable *variable)
{
	if (variable->is_global)
		return VARIABLE_GLOBAL;
	return variable->is_parameter ? VARIABLE_PARAMETER : VARIABLE_LOCAL;
}

static void list_variable(struct reader *reader, struct variable *variable, bool with_ranges,
			  struct listed_variables *variables)
{
	struct listed_variable listed = { variable->name, variable->name, "(unknown_type)",
					  kind_of(variable) };
	struct reader own = *reader;
	struct reading reading;
	struct type type;

	reader__read_variable(&own, variable, &reading);
	if (reading.needs_prologue) {
		reader__leave_prologue(&own);
		reader__read_variable(&own, variable, &reading);
	}
	if (reading.fields.count &&
	    expr__chain(reading.fields.items[0].facts.value).kind == EXPR_ENTRY &&
	    own.place.target->is_running &&
	    kernel__lacks_feature(own.place.target->context, FEATURE_ARGUMENTS_AT_RETURN))
		reading = (struct reading){ .reason = ABSENT_ARGUMENTS_NOT_SAVED };
	listed.absence = reading.reason;
	listed.reason = reading__why(&reading);
	if (type__of(&variable->die, &type))
		describe(reader, &type, &reading, &listed);
	if (with_ranges && !variable->is_global)
		find_ranges(&own, variable, &listed);
	vec__push(reader->arena, variables, listed);
}

struct error *list_variables(const struct probe_place *place, const struct list_options *options,
			     struct listed_variables *variables)
{
	struct variables found = {};
	struct reader reader;

	TRY(reader__open(&reader, place, options->at_return, false));
	TRY(reader__need_frame(&reader, "$vars"));
	find_variables(reader.arena, &reader.frame, options->externs, &found);
	for (enum variable_kind kind = VARIABLE_PARAMETER; kind <= VARIABLE_GLOBAL; kind++) {
		vec_for_each(variable, &found) {
			if (kind_of(variable) == kind)
				list_variable(&reader, variable, options->ranges, variables);
		}
	}
	return NULL;
}

static void list_member(const struct reader *reader, struct member *member, const char *expression,
			struct listed_variables *members)
{
	struct listed_variable listed = { member->name, expression, .kind = VARIABLE_MEMBER };
	struct probe_argument argument;
	struct reading reading = {};
	struct reader own = *reader;
	struct type type;

	if (!type__of(&member->die, &type) ||
	    error__ignore(probe_argument__parse(own.arena, expression, &argument)))
		return;
	reading__absorb(&reading, own.arena, reader__try(own, &argument, &reading));
	describe(&own, &type, &reading, &listed);
	vec__push(own.arena, members, listed);
}

struct error *list_members(const struct probe_place *place, const char *expression,
			   struct listed_variables *members)
{
	struct probe_argument argument;
	struct reading reading = {};
	struct members found = {};
	struct reader reader;
	struct value value;
	bool is_pointer;

	TRY(reader__open(&reader, place, starts_with(expression, "$retval"), false));
	TRY(probe_argument__parse(reader.arena, expression, &argument));
	TRY(reader__find(&reader, &argument, &reading, &value));
	is_pointer = type__class(&value.type) == TYPE_POINTER && value__follow(&value) &&
		     !value__has_implicit_arrows(&value);
	TRY(value__members(&value, &found));
	vec_for_each(member, &found)
		list_member(&reader, member,
			    member_expression(reader.arena, stem_of(reader.arena, &argument),
					      is_pointer, member->name),
			    members);
	return NULL;
}
