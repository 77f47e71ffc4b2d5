// SPDX-License-Identifier: GPL-2.0
#include "util/stream/unwind.h"

#include "util/base/bytes.h"
#include "util/base/memory.h"

#define MAX_FRAMES 1024
#define REGISTER_COUNT 67
#define MAX_OPERANDS 8

/* Above them a return address may have a signature. */
#define ADDRESS_BITS 48

struct file_rules {
	Dwarf_CFI *eh_frame; /* may be NULL */
};

/* Of one frame, by DWARF number. */
struct frame_registers {
	u64 pc;
	u64 of[REGISTER_COUNT];
	bool is_interrupted;	  /* @pc is the next instruction to run, and no return address */
	bool lacks_stack_pointer; /* a frame pointer, which does not give it, has led here */
};

struct unwinder {
	const struct unwinding *unwinding;
	const struct arch *arch; /* the program's */
	u64 stack_start;
	bool has_overrun; /* a rule has led beyond the copy */
	bool has_strayed; /* or anywhere else outside it, as from a signal's own stack */
	bool is_lost;	  /* there is a caller, and no way to it */
	struct frame_registers now;
};

static u64 copied_register(const struct unwinding *unwinding, const char *name)
{
	int offset = name ? unwinding->offset_of(unwinding->kernel, name) : -1;

	return offset < 0 ? 0 :
			    load_number(unwinding->state->registers + offset, sizeof(u64), false);
}

static bool read_stack(struct unwinder *unwinder, u64 address, u64 *word)
{
	const struct user_state *state = unwinder->unwinding->state;
	size_t size = unwinder->arch->pointer_size;
	u64 offset = address - unwinder->stack_start;

	if (state->stack_size < size || offset > state->stack_size - size) {
		unwinder->has_strayed = true;
		unwinder->has_overrun |= address >= unwinder->stack_start;
		return false;
	}
	*word = load_number(state->stack + offset, size, false);
	return true;
}

static bool apply_binary(u8 operation, u64 *left, u64 right)
{
	if (operation == DW_OP_plus || operation == DW_OP_minus)
		*left += operation == DW_OP_plus ? right : -right;
	else if (operation == DW_OP_and)
		*left &= right;
	else if (operation == DW_OP_mul)
		*left *= right;
	else if (operation == DW_OP_shl)
		*left <<= right % 64;
	else if (operation == DW_OP_ge)
		*left = (s64)*left >= (s64)right;
	else
		return false;
	return true;
}

/* False unless @op only pushes a number. */
static bool find_operand(const struct unwinder *unwinder, const Dwarf_Op *op, u64 cfa, u64 *value)
{
	bool is_extended = op->atom == DW_OP_bregx || op->atom == DW_OP_regx;
	u64 number = is_extended ? op->number : (u64)op->atom - DW_OP_breg0;

	if (op->atom == DW_OP_call_frame_cfa)
		*value = cfa;
	else if (op->atom >= DW_OP_lit0 && op->atom <= DW_OP_lit31)
		*value = op->atom - DW_OP_lit0;
	else if (op->atom >= DW_OP_const1u && op->atom <= DW_OP_consts)
		*value = op->number;
	else if (number < (is_extended ? REGISTER_COUNT : 32))
		*value = unwinder->now.of[number] + (is_extended ? op->number2 : op->number);
	else
		return false;
	return true;
}

/* It knows the operators that compilers, linkers and signal frames use in unwind rules. */
static bool evaluate(struct unwinder *unwinder, const Dwarf_Op *ops, size_t count, u64 cfa,
		     u64 *result)
{
	u64 stack[MAX_OPERANDS];
	size_t depth = 0;

	for (const Dwarf_Op *op = ops; op < ops + count && op->atom != DW_OP_stack_value; op++) {
		if (depth < MAX_OPERANDS && find_operand(unwinder, op, cfa, &stack[depth]))
			depth++;
		else if (depth && op->atom == DW_OP_plus_uconst)
			stack[depth - 1] += op->number;
		else if (depth > 1 && apply_binary(op->atom, &stack[depth - 2], stack[depth - 1]))
			depth--;
		else if (!depth || op->atom != DW_OP_deref ||
			 !read_stack(unwinder, stack[depth - 1], &stack[depth - 1]))
			return false;
	}
	if (depth)
		*result = stack[depth - 1];
	return depth;
}

/* A register that has no rule keeps its value, but for a return address that is "undefined". */
static bool restore(struct unwinder *unwinder, Dwarf_Frame *rules, int number, u64 cfa, u64 *value)
{
	Dwarf_Op room[3], *ops;
	size_t count;

	if (dwarf_frame_register(rules, number, room, &ops, &count))
		return false;
	if (!count)
		return !ops;
	if (!evaluate(unwinder, ops, count, cfa, &cfa))
		return false;
	if (ops[count - 1].atom != DW_OP_stack_value && ops[count - 1].atom != DW_OP_regx)
		return read_stack(unwinder, cfa, value);
	*value = cfa;
	return true;
}

static bool step_by_rules(struct unwinder *unwinder, Dwarf_Frame *rules,
			  struct frame_registers *caller)
{
	const struct arch *arch = unwinder->arch;
	int return_address = dwarf_frame_info(rules, NULL, NULL, &caller->is_interrupted);
	Dwarf_Op *ops;
	size_t count;
	u64 cfa;

	if (return_address < 0 || return_address >= REGISTER_COUNT ||
	    dwarf_frame_cfa(rules, &ops, &count) || !evaluate(unwinder, ops, count, 0, &cfa))
		return false;
	for (int number = 0; number < (int)arch->register_count; number++) {
		if (arch->registers[number] && number != return_address)
			restore(unwinder, rules, number, cfa, &caller->of[number]);
	}
	caller->of[arch->stack_pointer] = cfa;
	if (!restore(unwinder, rules, return_address, cfa, &caller->of[return_address]))
		return false;
	caller->pc = caller->of[return_address];
	return true;
}

static bool step_from_entry(struct unwinder *unwinder, struct frame_registers *caller)
{
	const struct arch *arch = unwinder->arch;

	caller->pc = caller->of[arch->link_register];
	caller->of[arch->stack_pointer] += arch->call_pushes;
	return !arch->call_pushes ||
	       read_stack(unwinder, unwinder->now.of[arch->stack_pointer], &caller->pc);
}

static bool step_by_frame_pointer(struct unwinder *unwinder, struct frame_registers *caller)
{
	const struct arch *arch = unwinder->arch;
	u64 frame = unwinder->now.of[arch->frame_pointer];

	caller->of[arch->stack_pointer] = frame + 2ULL * arch->pointer_size;
	caller->lacks_stack_pointer = !arch->call_pushes;
	return arch->frame_pointer && frame >= unwinder->now.of[arch->stack_pointer] &&
	       read_stack(unwinder, frame, &caller->of[arch->frame_pointer]) &&
	       read_stack(unwinder, frame + arch->pointer_size, &caller->pc);
}

static void close_rules(void *rules)
{
	dwarf_cfi_end(((struct file_rules *)rules)->eh_frame);
}

/* For the caller to free(). Go has them only in its debug info. */
static Dwarf_Frame *find_rules(struct mapped_file *file, struct site site)
{
	struct target *target = file->target;
	struct debuginfo *debuginfo = NULL;
	Dwarf_Frame *rules;

	if (!file->rules) {
		file->rules = arena__new(target->context->arena, struct file_rules);
		file->rules->eh_frame = dwarf_getcfi_elf(target->file->elf);
		arena__on_release(target->context->arena, close_rules, file->rules);
	}
	if (!dwarf_cfi_addrframe(file->rules->eh_frame, site__address(site).value, &rules))
		return rules;
	error__ignore(target__debuginfo(target, &debuginfo));
	return debuginfo ? debuginfo__frame_at(debuginfo, site__address(site)) : NULL;
}

static bool is_at_entry(const struct mapped_file *file, struct site site)
{
	const struct symbol *symbol = file ? symbols__at(file->target->symbols, site) : NULL;

	return symbol && site__equal(symbols__entry(file->target->symbols, symbol), site);
}

static bool is_mapped(const struct unwinder *unwinder, u64 address)
{
	return address_space__find(unwinder->unwinding->task->space, address);
}

/* Moves on to the caller's frame. */
static bool step(struct unwinder *unwinder)
{
	const struct unwinding *unwinding = unwinder->unwinding;
	const struct frame_registers *now = &unwinder->now;
	unsigned int stack_pointer = unwinder->arch->stack_pointer;
	struct frame_registers caller = *now;
	struct site site;
	struct mapped_file *file = symbolizer__locate(unwinding->symbolizer, unwinding->task,
						      now->pc - !now->is_interrupted, &site);
	__free Dwarf_Frame *rules =
		file && !now->lacks_stack_pointer ? find_rules(file, site) : NULL;
	bool has_caller;

	caller.is_interrupted = unwinder->has_overrun = unwinder->has_strayed = false;
	if (rules)
		has_caller = step_by_rules(unwinder, rules, &caller);
	else if (now->is_interrupted && (is_at_entry(file, site) || !is_mapped(unwinder, now->pc)))
		has_caller = step_from_entry(unwinder, &caller);
	else
		has_caller = step_by_frame_pointer(unwinder, &caller);
	unwinder->is_lost = !has_caller &&
			    ((unwinder->has_strayed && (rules || now->is_interrupted)) ||
			     (!rules && !unwinder->arch->frame_pointer) ||
			     (now->lacks_stack_pointer && now->of[unwinder->arch->frame_pointer]));
	if (unwinder->arch->tags_pointers)
		caller.pc %= 1ULL << ADDRESS_BITS;
	/* A signal may be for a call through a bad pointer. Only such a callee has no frame. */
	if (!has_caller || !(caller.is_interrupted || is_mapped(unwinder, caller.pc)) ||
	    (caller.of[stack_pointer] == now->of[stack_pointer] && !now->is_interrupted))
		return false;
	unwinder->now = caller;
	return true;
}

static void add_address(struct strbuf *chain, u64 address)
{
	strbuf__add_bytes(chain, &address, sizeof(address));
}

void unwind(const struct unwinding *unwinding, struct strbuf *chain)
{
	struct unwinder unwinder = { unwinding, unwinding->kernel, .now.is_interrupted = true };
	const struct mapped_file *file;
	size_t count = 0;
	struct site site;

	add_address(chain, PERF_CONTEXT_USER);
	if (!unwinding->state->registers)
		return;
	unwinder.now.pc = copied_register(unwinding, unwinding->kernel->instruction_pointer);
	/* A thread of the kernel has no program. */
	if (!unwinder.now.pc || !unwinding->state->stack_size)
		return;
	file = symbolizer__locate(unwinding->symbolizer, unwinding->task, unwinder.now.pc, &site);
	if (file && file->target->arch == unwinding->kernel->also_runs)
		unwinder.arch = file->target->arch;
	for (size_t number = 0; number < unwinder.arch->register_count; number++)
		unwinder.now.of[number] =
			copied_register(unwinding, unwinder.arch->registers[number]);
	unwinder.stack_start = unwinder.now.of[unwinder.arch->stack_pointer];
	do
		add_address(chain, unwinder.now.pc);
	while (++count < MAX_FRAMES && step(&unwinder));
	if (count == MAX_FRAMES || unwinder.is_lost ||
	    (unwinder.has_overrun && unwinding->state->is_cut))
		add_address(chain, CHAIN_CUT);
}
