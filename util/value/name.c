// SPDX-License-Identifier: GPL-2.0
#include "util/value/name.h"

#include <errno.h>

#include "util/base/string.h"
#include "util/base/suggest.h"
#include "util/operand/raw-tree.h"
#include "util/operand/thread-local.h"
#include "util/syntax/definition.h"
#include "util/value/computed.h"
#include "util/value/external.h"
#include "util/value/prototype.h"
#include "util/value/request.h"
#include "util/value/result.h"

static bool open_parameter(struct reader *reader, const char *name, struct value *value)
{
	struct variable parameter;

	return !is_written_in_c(&reader->frame.scope) &&
	       find_variable(&reader->frame, name, &parameter) && parameter.is_parameter &&
	       !error__ignore(value__of_variable(value, &reader->frame, &parameter.die));
}

static bool enter_member(struct value *value, const char *name)
{
	struct value member = *value;

	if (error__ignore(value__member(&member, name, type__class(&value->type) == TYPE_POINTER)))
		return false;
	*value = member;
	return true;
}

/* gcc keeps what a lambda captures in __closure->__NAME. */
static bool open_capture(struct reader *reader, const char *name, struct value *value)
{
	return open_parameter(reader, "__closure", value) &&
	       enter_member(value, arena__printf(reader->arena, "__%s", name));
}

/*
 * In a method, a member can be named as the source names it, without "this->". In clang's lambdas,
 * "this" is the closure, and has the method's object as its member "this".
 */
static bool find_in_this(struct reader *reader, const char *name, struct value *value)
{
	return (open_parameter(reader, "this", value) || open_capture(reader, "this", value)) &&
	       (enter_member(value, name) ||
		(enter_member(value, "this") && enter_member(value, name)));
}

/* What perf record shows of a tracepoint are fields, which the kernel makes from these. */
static struct error *explain_no_argument(struct reader *reader, const char *name)
{
	struct error *error =
		error__new(ENOENT, "%s has no argument '%s'.", reader->place.function, name);
	struct variables variables = {};
	struct strings names = {};

	find_variables(reader->arena, &reader->frame, false, &variables);
	vec_for_each(variable, &variables)
		vec__push(reader->arena, &names, variable->name);
	return error__hint(error__suggest_from(error, name, &names),
			   "It has %s. perf probe -V %s shows their types.",
			   names.count ? strings__join(reader->arena, &names, ", ") : "none",
			   reader->place.function);
}

static struct error *explain_unknown(struct reader *reader, const char *name)
{
	struct error *error = error__new(ENOENT, "Failed to find '%s' in this function.", name);
	const struct symbol *symbol = symbols__named(reader->place.target->symbols, name);
	struct suggestions suggestions = suggestions_for(name);
	struct variables variables = {};

	if (reader->place.tracepoint && !(symbol && symbol->kind == SYMBOL_DATA)) {
		error__free(error);
		return explain_no_argument(reader, name);
	}
	if (symbol && symbol->kind == SYMBOL_DATA)
		return error__hint(error,
				   "Another file has a variable of that name: read it as @%s:TYPE.",
				   name);
	find_variables(reader->arena, &reader->frame, true, &variables);
	vec_for_each(variable, &variables)
		suggestions__consider(&suggestions, variable->name);
	return error__suggest(error, &suggestions);
}

struct error *open_variable(struct reader *reader, struct variable *variable, struct value *value)
{
	Dwarf_Die die = variable->die;

	if (!variable->is_global && open_named_result(reader, variable->name, value))
		return NULL;
	if (!variable->is_parameter && dwarf_hasattr_integrate(&die, DW_AT_artificial) &&
	    open_capture(reader, variable->name, value)) {
		value->name = variable->name;
		return NULL;
	}
	/* With LTO, the static of an inlined function is stored apart from it too. */
	if (variable->is_global || !dwarf_hasattr(&die, DW_AT_abstract_origin))
		die = find_definition_of(&reader->frame, &variable->die);
	TRY(value__of_variable(value, &reader->frame, &die));
	value->name = variable->name;
	value->reason = variable->reason ?: value->reason;
	return NULL;
}

static struct error *find_root(struct reader *reader, const char *name, struct value *value)
{
	struct variable variable;
	bool is_found = find_variable(&reader->frame, name, &variable);

	if ((!is_found || variable.is_global) && find_in_this(reader, name, value))
		return NULL;
	if (!is_found && !find_external(reader, name, &variable))
		return check_not_thread_local(reader->place.target, name) ?:
			       explain_unknown(reader, name);
	return open_variable(reader, &variable, value);
}

static void open_word(struct computer *computer, const char *name, const struct expr *expr,
		      struct value *value)
{
	struct type word = made_types__word(computer->types);

	value__of_expr(value, computer__frame(computer), name, &word, expr);
}

void open_text(struct computer *computer, const char *name, const struct expr *address, u64 length,
	       struct value *value)
{
	struct type type;

	made_types__named(computer->types, "char", &type);
	type = made_types__array(computer->types, &type, length);
	value__of_memory(value, computer__frame(computer), name, &type, address);
}

/* A marker says only how large its operands are, and a pointer looks like any unsigned word. */
static bool open_marker_operand(struct computer *computer, const struct probe_place *place,
				const char *name, struct value *value)
{
	if (!place->preset || place->is_cached)
		return false;
	vec_for_each(operand, &place->preset->arguments) {
		const struct argument_facts *facts = operand->facts;
		struct type type;

		if (!streq(operand->name, name))
			continue;
		type = made_types__integer(computer->types, facts->bits / 8, facts->is_signed);
		if (facts->kind == SOURCE_FLOAT)
			made_types__named(computer->types, facts->bits == 32 ? "float" : "double",
					  &type);
		else if (!facts->is_signed && facts->bits == 8 * computer->pool->arch->pointer_size)
			type = made_types__word(computer->types);
		value__of_expr(value, computer__frame(computer), name, &type, facts->value);
		return true;
	}
	return false;
}

/* The task is the kernel's, whatever is probed. */
static struct error *open_current(struct computer *computer, struct value *value)
{
	struct type_name name = { KEYWORD_STRUCT, "task_struct", 1 };
	bool is_in_kernel = computer->target->kind != TARGET_PROGRAM;
	struct target *kernel = computer->target;
	struct error *error = NULL;
	struct type type;

	if (!is_in_kernel)
		error = targets__kernel(computer->target->owner, &kernel);
	error = error ?: find_type(kernel, is_in_kernel ? computer->frame : NULL, &name, &type);
	if (error)
		return error__prepend(error, "$current needs the kernel's BTF or DWARF.\n ");
	if (kernel->arch->pointer_size != computer->pool->arch->pointer_size)
		return error__new(
			EINVAL,
			"$current cannot be read in a program whose pointers are narrower than the kernel's.");
	value__of_expr(value, computer__plain_frame(computer, kernel), "$current", &type,
		       expr__context(computer->pool, HIT_TASK));
	return NULL;
}

struct error *check_has_result(const struct reader *reader)
{
	if (reader->at_return || reader->place.kind == PLACE_RETURN || reader->place.tracepoint)
		return NULL;
	return error__new(EINVAL, "$retval can be read only by a return probe: add %%return.");
}

/* A member or an element of a result cannot do without its type. */
static bool needs_result_type(struct named_place *place, const struct term *leaf)
{
	const struct term *whole = place->computer.whole;

	if (whole && term__root(whole) == leaf)
		return true;
	error__ignore(reader__use_prototype(place->reader, "$retval"));
	return is_typed_result(place->reader, NULL);
}

static struct error *open_machine(struct named_place *place, const struct term *leaf,
				  struct value *value)
{
	struct reader *reader = place->reader;
	struct operand_request request = reader__request(reader, NULL, place->reading);
	bool is_result = streq(leaf->name, "$retval");
	struct raw_operand raw;

	if (streq(leaf->name, "$current"))
		return open_current(&place->computer, value);
	if (is_result && reader->place.tracepoint)
		return reader__need_frame(reader, "ret") ?: find_root(reader, "ret", value);
	if (is_result)
		TRY(check_has_result(reader));
	if (is_result && needs_result_type(place, leaf)) {
		TRY(reader__need_frame(reader, leaf->name));
		TRY(find_result(reader, place->reading, value));
	} else {
		TRY(express_raw(&request, leaf->name, &raw));
		if (raw.is_string)
			open_text(&place->computer, leaf->name, raw.address, TASK_NAME_SIZE, value);
		else
			open_word(&place->computer, leaf->name, raw.value, value);
	}
	value->is_result = is_result;
	return NULL;
}

struct error *open_name(struct computer *computer, const struct term *leaf, struct value *value)
{
	struct named_place *place = computer->state;
	struct reader *reader = place->reader;

	if (leaf->kind == TERM_MACHINE)
		return open_machine(place, leaf, value);
	if (reader->place.preset &&
	    !reader__has_variable(reader, leaf->name, &(struct variable){}) &&
	    open_marker_operand(computer, &reader->place, leaf->name, value))
		return NULL;
	if (thread_local_of_libc(leaf->name) &&
	    !reader__has_variable(reader, leaf->name, &(struct variable){}) &&
	    open_libc_variable(reader, computer__frame(computer), leaf->name, value))
		return NULL;
	TRY(reader__need_frame(reader, leaf->name));
	return find_root(reader, leaf->name, value);
}

static const struct expr *check_read(struct computer *computer, const struct expr *expr, u64 size)
{
	struct named_place *place = computer->state;
	struct reader *reader = place->reader;
	const struct expr *obstacle = expr__first_break(reader->pool, expr);
	enum absence reason;

	if (obstacle && obstacle->kind == EXPR_ABSENT) {
		place->reading->needs_prologue |= obstacle->number == ABSENT_IN_PROLOGUE;
		return expr;
	}
	reason = doubt_chain(reader, expr, size);
	return reason ? expr__absent(reader->pool, reason, NULL) : expr;
}

struct error *named_place__open(struct named_place *place, struct reader *reader,
				struct reading *reading)
{
	static const struct computer_hooks hooks = { open_name, check_read };

	*place = (struct named_place){
		reader,
		reading,
		{ reader->arena, reader->pool, reader->place.target, &reader->frame, &hooks, place,
		  .warnings = &reading->warnings, .detail = &reading->detail }
	};
	return target__made_types(reader->place.target, &place->computer.types);
}
