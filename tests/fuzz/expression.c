// SPDX-License-Identifier: GPL-2.0
/* C expressions, as arguments and as filters, parsed and then typed among a few made-up names. */
#include <errno.h>

#include "tests/fuzz/fuzz.h"
#include "util/base/string.h"
#include "util/btf/types.h"
#include "util/value/compute/compute.h"

/* The first letter gives the type: see tests/fuzz/inputs/expression.txt. */
static struct error *open_made_up(struct computer *computer, const struct term *leaf,
				  struct value *value)
{
	static const char *const names[] = { "int",   "unsigned long", "char",
					     "float", "double",	       "short" };
	const struct expr *held = expr__register(computer->pool, strlen(leaf->name) % 8);
	const struct made_types *types = computer->types;
	struct type type = made_types__word(types);

	for (size_t i = 0; i < ARRAY_SIZE(names); i++) {
		if (*leaf->name == *names[i])
			made_types__named(types, names[i], &type);
	}
	if (*leaf->name >= 'A' && *leaf->name <= 'Z')
		return error__new(ENOENT, "There is no %s.", leaf->name);
	if (ends_with(leaf->name, "_at"))
		type = made_types__pointer(types, &type);
	if (ends_with(leaf->name, "s")) {
		type = made_types__array(types, &type, 4);
		value__of_memory(value, computer__frame(computer), leaf->name, &type, held);
	} else {
		value__of_expr(value, computer__frame(computer), leaf->name, &type, held);
	}
	return NULL;
}

static const struct expr *believe(struct computer *computer __maybe_unused, const struct expr *expr,
				  u64 size __maybe_unused)
{
	return expr;
}

static void type_term(struct context *context, const struct arch *arch, const struct term *term,
		      bool is_filter)
{
	static const struct computer_hooks hooks = { open_made_up, believe };
	struct targets targets = { context, .offline = true, .stays_local = true };
	struct target target = { context,	  &targets, TARGET_PROGRAM,
				 "/absent/input", arch,	    .btf = &(struct btf_types){} };
	struct computer computer = { context->arena,
				     expr_pool__new(context->arena, arch),
				     &target,
				     &(struct frame){},
				     &hooks,
				     .is_filter = is_filter,
				     .warnings = &(struct strings){},
				     .detail = &(const char *){ NULL } };
	struct value value;

	target.symbols = symbols__new(context->arena);
	symbols__finish(target.symbols);
	REQUIRE(!target__made_types(&target, &computer.types));
	if (error__ignore(settle_guesses(&computer, &term)) ||
	    error__ignore(compute(&computer, term, &value)))
		return;
	touch_string(type__name(context->arena, &value.type));
	REQUIRE(value__read(&value) && value__address(&value));
}

static bool is_same_tree(const struct term *a, const struct term *b)
{
	if (!a || !b)
		return a == b;
	return a->kind == b->kind && streq_or_null(a->name, b->name) &&
	       streq_or_null(a->sign, b->sign) && a->number == b->number &&
	       is_same_tree(a->operands[0], b->operands[0]) &&
	       is_same_tree(a->operands[1], b->operands[1]) &&
	       is_same_tree(a->operands[2], b->operands[2]);
}

void fuzz_expression(struct context *context, char *bytes, size_t size)
{
	const struct arch *arch = size % 4 ? &arch_x86_64 : &arch_i386;
	const struct term *term, *again;
	const char *rest = bytes;

	if (!error__ignore(term__parse_filter(context->arena, bytes, &term))) {
		REQUIRE(!term__parse_filter(context->arena, term->text, &again));
		REQUIRE(is_same_tree(term, again));
		type_term(context, arch, term, true);
	}
	if (!error__ignore(term__parse_argument(context->arena, &rest, &term)))
		type_term(context, arch, term, false);
	REQUIRE(rest >= bytes && rest <= bytes + size);
}
