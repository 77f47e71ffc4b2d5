// SPDX-License-Identifier: GPL-2.0
#include "util/follow/recall.h"

#include "util/display/number.h"

struct recollection {
	struct expr_pool *pool;
	const struct invocation *call;
	const struct replay_machine *state;
};

static struct target *target_of(const struct invocation *call)
{
	return call->function ? call->function->image->target : target_of(call->caller);
}

static struct word evaluate(const struct recollection *from, const struct expr *expr);

static struct word evaluate_operator(const struct recollection *from, const struct expr *expr)
{
	struct word left = evaluate(from, expr->operands[0]),
		    right = evaluate(from, expr->operands[1]);
	const struct expr *folded;

	if (!word__is_known(&left, 8) || !word__is_known(&right, 8) || expr->kind < EXPR_BOTH)
		return (struct word){};
	folded = expr__binary(from->pool, expr->kind, expr__constant(from->pool, left.bits),
			      expr__constant(from->pool, right.bits), expr->is_signed);
	return folded->kind == EXPR_CONSTANT ? word__exact(folded->number) : (struct word){};
}

static struct word evaluate_bits(const struct expr *expr, struct word word)
{
	u64 mask = expr->width < 64 ? (1ULL << expr->width) - 1 : ~0ULL;
	u64 bits = word.bits >> expr->shift & mask;

	if (~(word.known >> expr->shift) & mask)
		return (struct word){};
	return word__exact(expr->is_signed ? (u64)sign_extend(bits, expr->width) : bits);
}

static struct word evaluate(const struct recollection *from, const struct expr *expr)
{
	const struct snapshot_of_thread *entry = from->call->entry;
	bool is_register = expr->number < REPLAYED_REGISTERS;
	struct word word;

	switch (expr->kind) {
	case EXPR_CONSTANT:
		return word__exact(expr->number);
	case EXPR_REGISTER:
	case EXPR_RESULT:
		return is_register ? from->state->registers[expr->number] : (struct word){};
	case EXPR_ENTRY:
		return is_register && entry->valid & register_bit(expr->number) ?
			       word__exact(entry->registers[expr->number]) :
			       (struct word){};
	case EXPR_CFA:
		return word__exact(from->call->position + from->pool->arch->entry_cfa);
	case EXPR_LOAD:
		word = evaluate(from, expr->operands[0]);
		return word__is_known(&word, 8) ?
			       word__extend(machine__load(from->state, word.bits, expr->number),
					    expr->number, false) :
			       (struct word){};
	case EXPR_BITS:
		return evaluate_bits(expr, evaluate(from, expr->operands[0]));
	case EXPR_SELECT:
		word = evaluate(from, expr->operands[2]);
		return word__is_known(&word, 8) ? evaluate(from, expr->operands[!word.bits]) :
						  (struct word){};
	default:
		return expr__operand_count(expr) == 2 ? evaluate_operator(from, expr) :
							(struct word){};
	}
}

/* The texts are as they were at the entry, so they serve only there. */
static bool recall_text(const struct recollection *from, u64 address, struct datum_value *value)
{
	const struct snapshot_of_thread *entry = from->call->entry;

	for (unsigned int i = 0; from->state->stack == entry && entry->texts && i < SNAPSHOT_TEXTS;
	     i++) {
		const char *text = entry->texts[i];
		size_t length = strnlen(text, SNAPSHOT_TEXT_SIZE);

		if (entry->registers[from->pool->arch->argument_registers[i]] != address ||
		    (u8)text[SNAPSHOT_TEXT_SIZE - 1] == SNAPSHOT_NO_TEXT)
			continue;
		*value =
			(struct datum_value){ .is_cut = length >= SNAPSHOT_TEXT_SIZE - 2,
					      .bytes = (const u8 *)text,
					      .size = length - (length >= SNAPSHOT_TEXT_SIZE - 2) };
		return true;
	}
	return false;
}

static bool recall_datum(const struct recollection *from, const struct datum *datum,
			 struct datum_value *value)
{
	struct word word = datum->value ? evaluate(from, datum->value) : (struct word){};

	*value = (struct datum_value){ .number = word.bits };
	if (!word__is_known(&word, 8))
		return false;
	if (datum->kind == DATUM_STRING)
		return recall_text(from, word.bits, value);
	return datum->kind == DATUM_NUMBER && !datum->condition;
}

static struct named_address name_address(const void *context, u64 address, bool is_in_kernel)
{
	const struct invocation *call = context;
	struct target *target = target_of(call);
	const struct symbol *symbol = NULL;
	struct site site = {};

	if (is_in_kernel ? followed_functions__locate(call->function->image->owner, address,
						      &target, &site) :
			   layout__site_at(&target->layout,
					   (struct image_addr){ address - call->bias }, &site))
		symbol = symbols__at(target->symbols, site);
	return symbol ? (struct named_address){ symbol->name, site.offset - symbol->site.offset,
						symbol->size } :
			(struct named_address){};
}

struct recalled_value recall_value(struct arena *arena, const struct invocation *call,
				   const struct replay_machine *state,
				   const struct named_facts *variable)
{
	const struct argument_facts *facts = variable->facts;
	struct recollection from = { expr_pool__new(arena, target_of(call)->arch), call, state };
	struct recalled_value value = { variable->name };
	struct datum_value *data;
	struct display *address;
	size_t known = 0;

	if (!facts || !facts->display || facts->display->kind == DISPLAY_ABSENT)
		return value;
	from.pool->computes = true;
	data = arena__alloc(arena, facts->data.count + 1, sizeof(*data));
	while (known < facts->data.count &&
	       recall_datum(&from, &facts->data.items[known], &data[known]))
		known++;
	value.input = (struct display_input){ data, name_address, call };
	if (known == facts->data.count) {
		value.display = facts->display;
	} else if (facts->display->kind == DISPLAY_POINTER &&
		   (size_t)facts->display->datum < known) {
		value.display = address = arena__new(arena, struct display);
		*address = *facts->display;
		address->kind = DISPLAY_NUMBER;
		address->style = STYLE_POINTER;
		address->parts.count = 0;
	}
	return value;
}

static const struct replay_machine *machine_at(struct arena *arena, const struct invocation *call,
					       const struct snapshot_of_thread *snapshot)
{
	struct machine_setting *setting = arena__new(arena, struct machine_setting);
	struct replay_machine *machine = arena__new(arena, struct replay_machine);
	struct code_body *body = arena__new(arena, struct code_body);

	body->target = target_of(call);
	*setting = (struct machine_setting){ body, call->position, call->bias };
	machine__begin(machine, setting);
	machine__observe(machine, snapshot);
	return machine;
}

void recall_arguments(struct arena *arena, const struct invocation *call,
		      struct recalled_values *arguments)
{
	const struct replay_machine *state = machine_at(arena, call, call->entry);
	const struct named_facts_list *parameters = followed_function__parameters(call->function);

	vec_for_each(parameter, parameters)
		vec__push(arena, arguments, recall_value(arena, call, state, parameter));
}

struct recalled_value recall_result(struct arena *arena, const struct invocation *call)
{
	struct snapshot_of_thread *exit = arena__new(arena, struct snapshot_of_thread);

	if (!call->function || !call->exit)
		return (struct recalled_value){};
	*exit = *call->exit;
	exit->stack_size = 0;
	followed_function__read_result(call->function);
	return recall_value(arena, call, machine_at(arena, call, exit),
			    &(struct named_facts){ NULL, call->function->result });
}

u64 raw_result(const struct invocation *call)
{
	return call->exit->registers[target_of(call)->arch->result_register];
}

int result_errno(const struct invocation *call)
{
	if (!call->exit || target_of(call)->kind == TARGET_PROGRAM ||
	    !is_failed_result(call->function, raw_result(call)) ||
	    (call->function && call->function->result_size < sizeof(int)))
		return 0;
	return errno_name(-(s32)raw_result(call)) ? -(s32)raw_result(call) : 0;
}
