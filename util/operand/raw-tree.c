// SPDX-License-Identifier: GPL-2.0
#include "util/operand/raw-tree.h"

#include <errno.h>

#include "arch/convention.h"
#include "util/base/string.h"
#include "util/base/suggest.h"
#include "util/operand/static.h"
#include "util/operand/thread-local.h"
#include "util/place/go.h"

#define MAX_DEREFERENCES 32
#define MAX_ARGUMENT_NUMBER 127

#define BAD_CONSTANT "A constant is \\NUMBER or \\\"text\", and the text holds no space or ':'."

#define refuse(...) error__new(EINVAL, __VA_ARGS__)

static bool parse_signed(const char *text, u64 *number)
{
	bool has_sign = *text == '-' || *text == '+';

	if (!parse_u64(text + has_sign, 0, number) ||
	    (has_sign && *number > (u64)INT64_MAX + (*text == '-')))
		return false;
	*number = *text == '-' ? -*number : *number;
	return true;
}

/* As the probe finds it, which for a return probe is not what EXPR_REGISTER means. */
static const struct expr *register_now(const struct operand_request *request, u64 number)
{
	return expr__make(request->pool,
			  (struct expr){ request->at_return ? EXPR_RESULT : EXPR_REGISTER,
					 .number = number });
}

static const struct expr *load_word(const struct operand_request *request,
				    const struct expr *address, u64 offset)
{
	struct expr_pool *pool = request->pool;

	return expr__load(pool, expr__add(pool, address, offset), pool->arch->pointer_size);
}

/* "r3" is also "gpr3", and "lr" is the register that the return address is in. */
static const char *usual_name(const struct operand_request *request, const char *name)
{
	const struct arch *arch = request->pool->arch;
	const char *first = arch__register_name(arch, 0) ?: "";
	u64 number;

	if (streq(name, "lr"))
		return arch->return_address + 1;
	if (*name == 'r' && parse_u64(name + 1, 10, &number) && starts_with(first, "gpr"))
		return arena__printf(request->pool->arena, "gp%s", name);
	return name;
}

static struct error *express_register(const struct operand_request *request, const char *name,
				      const struct expr **result)
{
	const struct arch *arch = request->pool->arch;
	struct arena *arena = request->pool->arena;
	struct strings names = {};

	strings__split(arena, arena__strdup(arena, arch->other_registers), " ", &names);
	*result = NULL;
	if (strings__contains(&names, name)) {
		name = usual_name(request, name);
		*result =
			streq_or_null(arch->instruction_pointer, name) ?
				expr__context(request->pool, HIT_ADDRESS) :
				expr__make(request->pool,
					   (struct expr){ EXPR_RAW, .name = arena__printf(
									    arena, "%%%s", name) });
	}
	for (size_t i = 0; i < arch->register_count; i++) {
		if (streq_or_null(arch->registers[i], name)) {
			*result = streq_or_null(arch->instruction_pointer, name) ?
					  expr__context(request->pool, HIT_ADDRESS) :
					  register_now(request, i);
			return NULL;
		}
		if (arch->registers[i])
			vec__push(arena, &names, arch->registers[i]);
	}
	if (*result)
		return NULL;
	return error__suggest_from(refuse("The kernel has no register %%%s on %s. It has %s.", name,
					  arch->name, strings__join(arena, &names, " ")),
				   name, &names);
}

static struct error *express_syscall_argument(const struct operand_request *request, u64 number,
					      const struct expr **result)
{
	struct expr_pool *pool = request->pool;
	const struct expr *saved = expr__register(pool, pool->arch->argument_registers[0]);

	if (number > MAX_SYSCALL_ARGUMENTS)
		return refuse("A system call has at most %d arguments.", MAX_SYSCALL_ARGUMENTS);
	if (request->at_return && syscall_clears_registers(request->place->function))
		return refuse("$arg%llu is gone when %s returns. Name the parameter, with --trace.",
			      number, request->place->function);
	*result = load_word(request, request->at_return ? expr__as_at_entry(pool, saved) : saved,
			    pool->arch->syscalls->saved_at[number - 1]);
	return NULL;
}

struct error *express_argument(const struct operand_request *request, u64 number,
			       const struct expr **result)
{
	const struct probe_place *place = request->place;
	struct expr_pool *pool = request->pool;
	const struct arch *arch = pool->arch;

	if (!number || number > MAX_ARGUMENT_NUMBER)
		return refuse("Arguments count from $arg1, up to $arg%d.", MAX_ARGUMENT_NUMBER);
	if (place->preset && !place->is_cached)
		return refuse("A marker's arguments have no '$': write arg%llu.", number);
	if (place->kind == PLACE_INLINED)
		return refuse(
			"%s is inlined at %s, so it has no $arg%llu there. Name the parameter.",
			place->function, probe_place__describe(place), number);
	if (is_go_code(place->target, place->site))
		return refuse("$arg%llu follows C's convention, and %s is Go. Name a register.",
			      number, place->function);
	if (request->in_syscall_wrapper)
		return express_syscall_argument(request, number, result);
	if (number <= arch->argument_register_count)
		*result = expr__register(pool, arch->argument_registers[number - 1]);
	else
		*result = load_word(request, expr__register(pool, arch->stack_pointer),
				    arch->entry_cfa + arch->stack_arguments +
					    (number - arch->argument_register_count - 1) *
						    arch->pointer_size);
	if (request->at_return || place->kind != PLACE_ENTRY)
		*result = expr__as_at_entry(pool, *result);
	return NULL;
}

static struct error *express_result(const struct operand_request *request,
				    const struct expr **result)
{
	const struct arch *arch = request->pool->arch;

	if (!request->at_return && request->place->kind != PLACE_RETURN)
		return refuse("$retval can be read only by a return probe: add %%return.");
	if (request->place->kind == PLACE_RETURN && arch->go_result_register)
		return express_register(request, arch->go_result_register, result);
	*result = register_now(request, arch->result_register);
	return NULL;
}

static struct error *express_variable(const struct operand_request *request, const char *text,
				      const struct expr **result)
{
	static const char *known[] = { "$retval", "$comm",    "$stack", "$arg1",
				       "$params", "$current", "$vars",	"$now" };
	const char *slot = skip_prefix(text, "$stack"), *position = skip_prefix(text, "$arg");
	const struct arch *arch = request->pool->arch;
	u64 number;

	if (streq(text, "$retval"))
		return express_result(request, result);
	if (position && parse_u64(position, 10, &number))
		return express_argument(request, number, result);
	if (streq(text, "$arg*"))
		return refuse("Only tracefs expands $arg*. Write $params.");
	*result = register_now(request, arch->stack_pointer);
	if (slot && !*slot)
		return NULL;
	if (slot && parse_u64(slot, 10, &number) && number <= UINT32_MAX) {
		*result = load_word(request, *result, number * arch->pointer_size);
		return NULL;
	}
	return error__suggest_from(refuse("The kernel has no variable %s.", text), text,
				   &(struct strings){ known, ARRAY_SIZE(known) });
}

static struct error *express_file_offset(const struct operand_request *request, u64 offset,
					 const struct expr **address)
{
	const struct probe_place *place = request->place;
	struct file_offset probe;

	if (place->target->kind != TARGET_PROGRAM ||
	    !layout__file_offset(&place->target->layout, place->site, &probe))
		return refuse("Only a uprobe can read at a file offset.");
	*address = expr__address(request->pool, EXPR_IMAGE,
				 site__address(place->site).value - probe.value + offset);
	return NULL;
}

struct error *explain_no_symbol(struct target *target, const char *name)
{
	struct suggestions suggestions = suggestions_for(name);
	struct symbol_list symbols = {};

	TRY(check_not_thread_local(target, name));
	symbols__find(target->symbols, (struct name_pattern){ "*", true }, &symbols);
	vec_for_each(symbol, &symbols) {
		if ((*symbol)->kind == SYMBOL_DATA && !streq((*symbol)->name, name))
			suggestions__consider(&suggestions, (*symbol)->name);
	}
	return error__suggest(error__new(ENOENT, "Failed to find one symbol called '%s' in %s.",
					 name, target->name),
			      &suggestions);
}

/* What follows the '@'. */
static struct error *express_address(const struct operand_request *request, const char *text,
				     const struct expr **address)
{
	const char *offset = starts_with(text, "+-") ? text + 1 : text + strcspn(text, "+-");
	struct expr_chain chain = { EXPR_SYMBOL };
	struct expr_pool *pool = request->pool;
	const char *caveat = NULL;
	STRBUF(spelled);
	u64 number = 0;

	if (*text >= '0' && *text <= '9') {
		if (!parse_u64(text, 0, &number))
			return refuse("%s is not an address.", text);
		*address = expr__constant(pool, number);
		return NULL;
	}
	if (!*text || *text == '-' || (*offset && !parse_signed(offset, &number)))
		return refuse("'@' takes an address, or a symbol with an optional offset.");
	if (*text == '+')
		return express_file_offset(request, number, address);
	chain.name = arena__strndup(pool->arena, text, offset - text);
	chain.offset = (s64)number;
	if (format_static(request, &chain, &spelled, &caveat) == ABSENT_NO_SYMBOL)
		return explain_no_symbol(request->place->target, chain.name);
	*address = expr__add(
		pool, expr__make(pool, (struct expr){ EXPR_SYMBOL, .name = chain.name }), number);
	return NULL;
}

static bool is_comm(const char *text)
{
	return streq(text, "$comm") || streq(text, "$COMM");
}

/* The operand as one word. */
static struct error *express_word(const struct operand_request *request, const char *text,
				  int depth, const struct expr **result)
{
	struct arena *arena = request->pool->arena;
	const char *inner = strchr(text, '('), *digits;
	u64 number;

	if (streq(text, "$now")) {
		*result = expr__context(request->pool, HIT_TIME);
		return NULL;
	}
	if (request->place->tracepoint && strchr("%$", *text) && !is_comm(text))
		return refuse(
			"A tracepoint has no %s. Name its arguments: perf probe -V %s lists them.",
			text, request->place->function);
	*result = expr__absent(request->pool, ABSENT_ERROR, NULL);
	if (*text == '%')
		return express_register(request, text + 1, result);
	if (is_comm(text) || starts_with(text, "\\\""))
		return refuse("%s is a string and cannot be dereferenced.", text);
	if (*text == '$')
		return express_variable(request, text, result);
	if (*text == '\\') {
		if (!parse_signed(text + 1, &number))
			return refuse(BAD_CONSTANT);
		*result = expr__constant(request->pool, number);
		return NULL;
	}
	if (*text == '@') {
		TRY(express_address(request, text + 1, result));
		*result = load_word(request, *result, 0);
		return NULL;
	}
	if (*text != '+' && *text != '-')
		return error__hint(
			refuse("'%s' is no operand that the kernel knows.", text),
			"To read through a variable, write C: *(long *)((char *)p + 8).");
	if (!inner || !ends_with(inner, ")"))
		return refuse("A dereference is written +OFFSET(OPERAND).");
	if (depth == MAX_DEREFERENCES)
		return refuse("It is nested too deeply. Follow fewer pointers.");
	digits = text + (text[1] == 'u' ? 2 : 1);
	digits = arena__strndup(arena, digits, inner - digits);
	if (!parse_u64(digits, 0, &number))
		return refuse("The offset '%s' is not a number.", digits);
	TRY(express_word(request, arena__strndup(arena, inner + 1, strlen(inner) - 2), depth + 1,
			 result));
	*result = load_word(request, *result, *text == '-' ? -number : number);
	return NULL;
}

struct error *express_raw(const struct operand_request *request, const char *text,
			  struct raw_operand *operand)
{
	const char *cast = request->cast ?: "x";
	bool is_memory = strchr("+-@", *text);
	struct expr_pool *pool = request->pool;
	const struct expr *word;

	*operand = (struct raw_operand){ .is_string =
						 streq(cast, "string") || streq(cast, "ustring") };
	if (is_comm(text) || starts_with(text, "\\\"")) {
		if (request->cast && !streq(cast, "string"))
			return refuse("%s is a string and can have no other type.", text);
		operand->is_string = true;
		if (is_comm(text))
			operand->address = expr__context(pool, HIT_COMM);
		else if (text[2] && ends_with(text, "\""))
			operand->text = arena__strndup(pool->arena, text + 2, strlen(text) - 3);
		else
			return refuse(BAD_CONSTANT);
		return NULL;
	}
	TRY(express_word(request, text, 0, &word));
	if (strchr(cast, '[') && !is_memory && !strstr(cast, "string"))
		return refuse("An array is read from memory: write +0(%s):%s.", text, cast);
	operand->address = is_memory ? word->operands[0] : word;
	if (!operand->is_string)
		operand->value = expr__bits(pool, word, 0, pool->arch->pointer_size * 8ULL, false);
	return NULL;
}
