// SPDX-License-Identifier: GPL-2.0
#include "util/replay/machine.h"

#include <sys/param.h>

#include "util/base/bytes.h"

#define LOWEST_ERRNO (-4095)

/* How far from the entry's stack pointer an address counts as the stack's. */
#define STACK_BELOW (1U << 20)
#define STACK_ABOVE 2048

#define WORD_COUNT(machine) (REPLAYED_REGISTERS + (machine)->slot_count)

static const struct arch *arch_of(const struct replay_machine *machine)
{
	return machine->setting->body->target->arch;
}

static struct word *word_at(const struct replay_machine *machine, unsigned int index)
{
	return (struct word *)(index < REPLAYED_REGISTERS ?
				       &machine->registers[index] :
				       &machine->slots[index - REPLAYED_REGISTERS].word);
}

static struct word *stack_pointer(struct replay_machine *machine)
{
	return &machine->registers[arch_of(machine)->stack_pointer];
}

static bool is_on_stack(const struct replay_machine *machine, u64 address)
{
	return address - (machine->setting->position - STACK_BELOW) < STACK_BELOW + STACK_ABOVE;
}

/* In a loop, the word that an instruction makes is not the one that it made before. */
static struct word give_identity(struct replay_machine *machine, struct word word, u32 line)
{
	word.identity = identity_made_at(line);
	word.shared = 8;
	for (unsigned int i = 0; i < WORD_COUNT(machine); i++) {
		if (word_at(machine, i)->identity == word.identity)
			word_at(machine, i)->identity = word_at(machine, i)->shared = 0;
	}
	return word;
}

void machine__begin(struct replay_machine *machine, const struct machine_setting *setting)
{
	*machine =
		(struct replay_machine){ setting, .flags.use = FLAGS_LOST, .lowest_lent = ~0ULL };
	for (u32 i = 0; i < REPLAYED_REGISTERS; i++)
		machine->registers[i] = (struct word){ .from = { FROM_CALLER, 0, i }, i + 1, 8 };
	*stack_pointer(machine) = word__exact(setting->position);
}

static void drop_slot(struct replay_machine *machine, unsigned int index)
{
	memmove(machine->slots + index, machine->slots + index + 1,
		(--machine->slot_count - index) * sizeof(*machine->slots));
}

static void spoil_stack(struct replay_machine *machine, u64 start, u64 end)
{
	for (unsigned int i = machine->slot_count; i--;) {
		if (machine->slots[i].address < end &&
		    machine->slots[i].address + machine->slots[i].size > start)
			drop_slot(machine, i);
	}
	machine->stack_end = MIN(machine->stack_end, start);
}

bool machine__observe(struct replay_machine *machine, const struct snapshot_of_thread *snapshot)
{
	unsigned int sp = arch_of(machine)->stack_pointer;

	for (unsigned int i = 0; i < REPLAYED_REGISTERS; i++) {
		if (i == sp || !(snapshot->valid & register_bit(i)))
			continue;
		if (!word__admits(&machine->registers[i], snapshot->registers[i], 8))
			return false;
		machine->registers[i] = word__exact(snapshot->registers[i]);
	}
	machine->has_observed = true;
	if (snapshot->has_flags)
		machine->flags = (struct machine_flags){ FLAGS_KEPT, .recorded = snapshot->flags };
	if (snapshot->stack_size) {
		spoil_stack(machine, 0, snapshot->registers[sp] + snapshot->stack_size);
		machine->stack = snapshot;
		machine->stack_end = snapshot->registers[sp] + snapshot->stack_size;
	}
	return true;
}

int machine__test(const struct replay_machine *machine, enum machine_test test)
{
	const struct machine_flags *flags = &machine->flags;
	enum machine_test plain = test & ~1U;

	if (flags->use == FLAGS_KEPT)
		return arch_of(machine)->operations->passes(test, flags->recorded);
	if (flags->use == FLAGS_LOST ||
	    (flags->use == FLAGS_OF_RESULT && plain != TEST_EQUAL && plain != TEST_NEGATIVE))
		return -1;
	return word__compare(test, &flags->left, &flags->right, flags->size);
}

static void machine__assume(struct replay_machine *machine, enum machine_test test)
{
	struct machine_flags *flags = &machine->flags;

	if (flags->use < FLAGS_OF_LOGIC || !word__is_known(&flags->right, flags->size) ||
	    machine__test(machine, test) >= 0)
		return;
	word__learn(&flags->left, test, flags->right.bits, flags->size);
	for (unsigned int i = 0; flags->left.shared >= flags->size && i < WORD_COUNT(machine);
	     i++) {
		struct word *word = word_at(machine, i);

		if (word->identity != flags->left.identity)
			continue;
		if (word->shared >= flags->size)
			word__learn(word, test, flags->right.bits, flags->size);
		else
			word__learn_from_copy(word, &flags->left);
	}
}

static struct word load_constant(const struct replay_machine *machine, u64 address,
				 unsigned int size)
{
	const struct target *target = machine->setting->body->target;
	const u8 *bytes;
	struct site site;
	size_t room;

	if (target->kind != TARGET_PROGRAM ||
	    !layout__site_at(&target->layout,
			     (struct image_addr){ address - machine->setting->bias }, &site) ||
	    site.section->is_writable)
		return (struct word){};
	bytes = site__bytes(site, &target->layout, target->file, &room);
	return bytes && room >= size ? word__exact(load_number(bytes, size, false)) :
				       (struct word){};
}

struct word machine__load(const struct replay_machine *machine, u64 address, unsigned int size)
{
	u64 start = machine->stack ? machine->stack->registers[arch_of(machine)->stack_pointer] : 0;

	if (!size || size > 8)
		return (struct word){};
	if (!is_on_stack(machine, address))
		return load_constant(machine, address, size);
	for (unsigned int i = machine->slot_count; i--;) {
		const struct machine_slot *slot = &machine->slots[i];

		if (slot->address == address && slot->size >= size)
			return slot->word;
		if (slot->address < address + size && slot->address + slot->size > address)
			return (struct word){};
	}
	if (!machine->stack || address < start - machine->stack->red_zone_size ||
	    address + size > machine->stack_end)
		return (struct word){};
	return word__exact(
		load_number(machine->stack->stack + (s64)(address - start), size, false));
}

static struct word address_of(const struct replay_machine *machine,
			      const struct machine_operand *operand)
{
	struct word sum =
		word__exact(operand->number + (operand->is_in_image ? machine->setting->bias : 0));
	struct word scaled = word__exact(operand->scale);

	if (operand->is_vague)
		return (struct word){};
	if (operand->base != NO_REGISTER)
		sum = word__combine(OPERATION_ADD, &sum, &machine->registers[operand->base], 8);
	if (operand->index == NO_REGISTER)
		return sum;
	scaled = word__combine(OPERATION_MULTIPLY, &scaled, &machine->registers[operand->index], 8);
	return word__combine(OPERATION_ADD, &sum, &scaled, 8);
}

struct word machine__read(const struct replay_machine *machine,
			  const struct machine_operand *operand)
{
	struct word address;

	if (operand->place == PLACED_IN_CODE)
		return word__exact(operand->number);
	if (operand->place == PLACED_IN_REGISTER)
		return machine->registers[operand->base];
	if (operand->place == PLACED_NOWHERE)
		return (struct word){};
	address = address_of(machine, operand);
	return word__is_known(&address, 8) ? machine__load(machine, address.bits, operand->size) :
					     (struct word){};
}

/* The same, with a provenance for what had none. */
static struct word fetch(struct replay_machine *machine, const struct machine_operand *operand,
			 u32 line)
{
	struct word word = machine__read(machine, operand);

	if (operand->place == PLACED_IN_REGISTER || word.from.source || word.identity)
		return word;
	if (word__is_known(&word, operand->size))
		word.from = (struct provenance){ FROM_CODE, line };
	else
		word.from = (struct provenance){
			operand->place == PLACED_IN_MEMORY ? FROM_MEMORY : FROM_ARITHMETIC, line
		};
	return word.known ? word : give_identity(machine, word, line);
}

static bool is_from_callee(const struct word *word)
{
	return word->from.source == FROM_CALLEE || word->from.source == FROM_UNSEEN_CALLEE;
}

static bool may_be_error(const struct replay_machine *machine, const struct word *word)
{
	const struct machine_setting *setting = machine->setting;

	if (is_from_callee(word))
		return true;
	return word->from.source == FROM_CODE &&
	       word__is_known(word, MIN(setting->result_size, 4U)) &&
	       (((s32)word->bits < 0 && (s32)word->bits >= LOWEST_ERRNO) ||
		word__admits(word, setting->result, MIN(setting->result_size, 4U)));
}

static void store(struct replay_machine *machine, u64 address, unsigned int size, struct word word)
{
	unsigned int oldest = 0;

	for (unsigned int i = machine->slot_count; i--;) {
		if (machine->slots[i].address >= address &&
		    machine->slots[i].address + machine->slots[i].size <= address + size)
			drop_slot(machine, i);
	}
	if (machine->slot_count == MACHINE_SLOTS) {
		while (oldest < MACHINE_SLOTS / 2 &&
		       may_be_error(machine, &machine->slots[oldest].word))
			oldest++;
		spoil_stack(machine, machine->slots[oldest].address,
			    machine->slots[oldest].address + machine->slots[oldest].size);
	}
	machine->slots[machine->slot_count++] =
		(struct machine_slot){ address, size, size > 8 ? (struct word){} : word };
}

/*
 * Compilers do not say where an object on the stack ends. Above the first that was lent, only an
 * error stays, which must still turn out to be the one that the call has returned.
 */
static void spoil_lent(struct replay_machine *machine)
{
	for (unsigned int i = machine->slot_count; i--;) {
		const struct machine_slot *slot = &machine->slots[i];

		if ((slot->address >= machine->lowest_lent ||
		     slot->address > machine->setting->position) &&
		    (slot->address == machine->lowest_lent || !may_be_error(machine, &slot->word) ||
		     (slot->word.from.source == FROM_CODE && !slot->word.bits)))
			drop_slot(machine, i);
	}
	machine->stack_end =
		MIN(machine->stack_end, MIN(machine->lowest_lent, machine->setting->position));
}

static void write_memory(struct replay_machine *machine, const struct machine_operand *to,
			 struct word word)
{
	struct word address = address_of(machine, to);

	if (word__is_known(&address, 8) && is_on_stack(machine, address.bits)) {
		store(machine, address.bits, to->size, word);
	} else if (!word__is_known(&address, 8) && to->base != NO_REGISTER &&
		   word__is_known(&machine->registers[to->base], 8) &&
		   is_on_stack(machine, machine->registers[to->base].bits + to->number)) {
		machine->lowest_lent =
			MIN(machine->lowest_lent, machine->registers[to->base].bits + to->number);
		spoil_lent(machine);
	}
}

static void write_operand(struct replay_machine *machine, const struct machine_operand *to,
			  struct word word)
{
	const struct word *old = &machine->registers[to->base % REPLAYED_REGISTERS];
	u64 low = low_bytes(to->size);

	if (to->place == PLACED_IN_MEMORY)
		write_memory(machine, to, word);
	if (to->place != PLACED_IN_REGISTER)
		return;
	word = word__extend(word, to->size, false);
	if (to->size < 4) {
		word.bits = (word.bits & low) | (old->bits & ~low);
		word.known = (word.known & low) | (old->known & ~low);
	}
	machine->registers[to->base] = word;
}

/* The frame pointer is how the code reaches its own variables, so that lends nothing. */
static void note_lending(struct replay_machine *machine, const struct operation *operation,
			 const struct word *word)
{
	const struct arch *arch = arch_of(machine);

	if (word__is_known(word, 8) && is_on_stack(machine, word->bits) &&
	    word->bits < machine->setting->position - arch->pointer_size &&
	    operation->to.place == PLACED_IN_REGISTER && operation->to.base != arch->stack_pointer)
		machine->lowest_lent = MIN(machine->lowest_lent, word->bits);
}

static bool is_failure_of_callee(const struct replay_machine *machine, const struct word *word)
{
	return word->from.source == FROM_CALLEE &&
	       machine->setting->call->steps.items[word->from.index].callee->has_failed;
}

/* Of two callees' results, the first that is a failure; or NULL. */
static const struct word *first_failure(const struct replay_machine *machine, const struct word *a,
					const struct word *b)
{
	if (!is_failure_of_callee(machine, a))
		return is_failure_of_callee(machine, b) ? b : NULL;
	return is_failure_of_callee(machine, b) && b->from.index < a->from.index ? b : a;
}

/* What is made of a callee's result still counts as that, if it has failed or turns out equal. */
static struct word derive(struct replay_machine *machine, struct word word, const struct word *left,
			  const struct word *right, unsigned int size, u32 line)
{
	const struct word *failure = first_failure(machine, left, right);

	if (word__is_known(&word, size))
		word.from = (struct provenance){ FROM_CODE, line };
	else if (is_from_callee(left) != is_from_callee(right) ||
		 (is_from_callee(left) && provenance__equal(left->from, right->from)))
		word.from = is_from_callee(left) ? left->from : right->from;
	else if (failure)
		word.from = failure->from;
	else
		word.from = (struct provenance){ FROM_ARITHMETIC, line };
	return give_identity(machine, word, line);
}

static void calculate(struct replay_machine *machine, const struct operation *operation, u32 line,
		      bool holds)
{
	struct word left = fetch(machine, &operation->left, line),
		    right = fetch(machine, &operation->right, line), result;
	unsigned int size = operation->left.size;
	bool is_twice = operation->left.place == PLACED_IN_REGISTER &&
			operation->right.place == PLACED_IN_REGISTER &&
			operation->left.base == operation->right.base;

	if (holds)
		right.bits += operation->carry;
	if (is_twice && (operation->kind == OPERATION_XOR || operation->kind == OPERATION_SUBTRACT))
		left = right = word__exact(0);
	if (operation->kind == OPERATION_AND &&
	    (is_twice || (size == 1 && word__is_known(&right, 1) && (u8)right.bits == 1 &&
			  is_from_callee(&left) && !operation->to.place)))
		result = left;
	else
		result = derive(machine, word__combine(operation->kind, &left, &right, size), &left,
				&right, size, line);
	if (operation->flags == FLAGS_OF_OPERANDS)
		machine->flags =
			(struct machine_flags){ operation->flags, size, line, left, right };
	else if (operation->flags)
		machine->flags = (struct machine_flags){ operation->flags, size, line, result,
							 word__exact(0) };
	write_operand(machine, &operation->to, result);
}

/* The bit becomes the carry, as if it were taken from 0. */
static void test_bit(struct replay_machine *machine, const struct operation *operation, u32 line)
{
	struct word bits = machine__read(machine, &operation->left),
		    count = machine__read(machine, &operation->right), one = word__exact(1);

	bits = word__combine(OPERATION_SHIFT_RIGHT, &bits, &count, operation->left.size);
	machine->flags = (struct machine_flags){ FLAGS_OF_OPERANDS, 1, line, word__exact(0),
						 word__combine(OPERATION_AND, &bits, &one, 1) };
}

static void take_address(struct replay_machine *machine, const struct operation *operation,
			 u32 line)
{
	const struct machine_operand *left = &operation->left;
	struct word none = {}, address = address_of(machine, left);

	note_lending(machine, operation, &address);
	write_operand(machine, &operation->to,
		      derive(machine, address,
			     left->base == NO_REGISTER ? &none : &machine->registers[left->base],
			     &none, operation->to.size, line));
}

static void use_stack(struct replay_machine *machine, const struct operation *operation, u32 line)
{
	struct machine_operand top = { PLACED_IN_MEMORY, 8, arch_of(machine)->stack_pointer,
				       NO_REGISTER };
	struct word *sp = stack_pointer(machine), word = machine__read(machine, &operation->left);
	struct word step = word__exact(operation->kind == OPERATION_PUSH ? -8ULL : 8);

	if (operation->kind == OPERATION_LEAVE)
		*sp = word;
	if (operation->kind != OPERATION_PUSH)
		word = fetch(machine, &top, line);
	*sp = word__combine(OPERATION_ADD, sp, &step, 8);
	write_operand(machine, operation->kind == OPERATION_PUSH ? &top : &operation->to, word);
}

void machine__forget(struct replay_machine *machine, u64 mask, u32 line)
{
	for (unsigned int i = 0; i < REPLAYED_REGISTERS; i++) {
		if (mask & register_bit(i) && i != arch_of(machine)->stack_pointer)
			machine->registers[i] = (struct word){ .from = { FROM_ARITHMETIC, line } };
	}
}

void machine__run(struct replay_machine *machine, u32 line, bool holds)
{
	const struct operation *operation = &machine->setting->body->lines.items[line].operation;
	const struct machine_operand *from = &operation->left;
	struct word word;

	if (operation->test)
		machine__assume(machine, operation->test ^ !holds);
	switch (operation->kind) {
	case OPERATION_OPAQUE:
		if (operation->stores_far && operation->to.place)
			spoil_lent(machine);
		write_operand(machine, &operation->to,
			      (struct word){ .from = { FROM_ARITHMETIC, line } });
		machine__forget(machine, operation->changed, line);
		break;
	case OPERATION_CHOOSE:
		from = holds ? from : &operation->right;
		/* fall through */
	case OPERATION_MOVE:
	case OPERATION_MOVE_SIGNED:
		word = word__extend(fetch(machine, from, line), from->size,
				    operation->kind == OPERATION_MOVE_SIGNED);
		if (from->place == PLACED_IN_REGISTER &&
		    from->base == arch_of(machine)->stack_pointer)
			note_lending(machine, operation, &word);
		write_operand(machine, &operation->to, word);
		break;
	case OPERATION_ADDRESS:
		take_address(machine, operation, line);
		break;
	case OPERATION_PUSH:
	case OPERATION_POP:
	case OPERATION_LEAVE:
		use_stack(machine, operation, line);
		break;
	case OPERATION_TEST_BIT:
		test_bit(machine, operation, line);
		break;
	default:
		calculate(machine, operation, line, holds);
	}
	if (operation->flags == FLAGS_LOST)
		machine->flags = (struct machine_flags){ FLAGS_LOST, .line = line };
}

/*
 * gcc keeps words in any register that it knows a callee to leave alone, and reads none that the
 * callee may change. So the provenance of an error outlives a call.
 */
void machine__call(struct replay_machine *machine, u32 line, struct word result)
{
	const struct arch *arch = arch_of(machine);
	const struct body_line *call = &machine->setting->body->lines.items[line];
	bool is_regular = call->idiom != CALL_IRREGULAR;
	u64 changed = call->changed;

	machine->flags = (struct machine_flags){ FLAGS_LOST, .line = line };
	for (unsigned int i = 0; is_regular && !machine->has_observed && i < REPLAYED_REGISTERS;
	     i++) {
		if (may_be_error(machine, &machine->registers[i]) &&
		    (machine->registers[i].bits || i != arch->high_result_register))
			changed &= ~register_bit(i);
		if (is_from_callee(&machine->registers[i]) ||
		    (machine->registers[i].from.source == FROM_CALLER &&
		     i != arch->high_result_register))
			changed &= ~register_bit(i);
	}
	machine__forget(machine, changed & ~register_bit(arch->result_register), line);
	if (call->changed & register_bit(arch->result_register))
		machine->registers[arch->result_register] = give_identity(machine, result, line);
	spoil_lent(machine);
}

static bool join_flags(struct machine_flags *flags, const struct machine_flags *other)
{
	bool has_changed;

	if (flags->use == FLAGS_LOST)
		return false;
	if (flags->use != other->use || flags->size != other->size ||
	    flags->recorded != other->recorded || flags->line != other->line) {
		*flags = (struct machine_flags){ FLAGS_LOST, .line = NO_LINE };
		return true;
	}
	has_changed = word__join(&flags->left, &other->left);
	return word__join(&flags->right, &other->right) || has_changed;
}

static struct machine_slot *find_slot(const struct replay_machine *machine,
				      const struct machine_slot *like)
{
	for (unsigned int i = 0; i < machine->slot_count; i++) {
		if (machine->slots[i].address == like->address &&
		    machine->slots[i].size == like->size)
			return (struct machine_slot *)&machine->slots[i];
	}
	return NULL;
}

bool machine__join(struct replay_machine *machine, const struct replay_machine *other)
{
	bool has_changed = join_flags(&machine->flags, &other->flags);
	u64 end = machine->stack_end, lent = machine->lowest_lent;
	unsigned int count = machine->slot_count;

	for (unsigned int i = 0; i < REPLAYED_REGISTERS; i++)
		has_changed |= word__join(&machine->registers[i], &other->registers[i]);
	for (unsigned int i = 0; i < other->slot_count; i++) {
		const struct machine_slot *slot = &other->slots[i];
		struct machine_slot *own = find_slot(machine, slot);

		if (own)
			has_changed |= word__join(&own->word, &slot->word);
		else
			spoil_stack(machine, slot->address, slot->address + slot->size);
	}
	for (unsigned int i = machine->slot_count; i--;) {
		if (find_slot(other, &machine->slots[i]))
			continue;
		machine->stack_end = MIN(machine->stack_end, machine->slots[i].address);
		drop_slot(machine, i);
	}
	machine->stack_end =
		machine->stack == other->stack ? MIN(machine->stack_end, other->stack_end) : 0;
	machine->lowest_lent = MIN(lent, other->lowest_lent);
	return has_changed || end != machine->stack_end || lent != machine->lowest_lent ||
	       count != machine->slot_count;
}

static u64 mix(u64 hash, u64 number)
{
	hash = (hash ^ number) * 0x9e3779b97f4a7c15ULL;
	return hash ^ hash >> 29;
}

static u64 place_of_word(const struct replay_machine *machine, unsigned int index)
{
	return index < REPLAYED_REGISTERS ? index + 1 :
					    machine->slots[index - REPLAYED_REGISTERS].address;
}

/* 0 and 1 count too, since they are how the code remembers the outcome of a test. */
u64 machine__hash_errors(const struct replay_machine *machine)
{
	u64 sum = 0;

	for (unsigned int i = 0; i < WORD_COUNT(machine); i++) {
		const struct word *word = word_at(machine, i);
		u64 hash = mix(0, place_of_word(machine, i));

		if (may_be_error(machine, word))
			sum += mix(mix(mix(hash, word->from.line), word->from.index),
				   word->from.source == FROM_CODE ? word->bits : 0);
		else if (word->from.source == FROM_CODE && word__is_known(word, 1) &&
			 word->bits <= 1)
			sum += mix(hash, word->bits);
	}
	return sum;
}

u64 machine__hash_bits(const struct replay_machine *machine)
{
	u64 sum = 0;

	for (unsigned int i = 0; i < WORD_COUNT(machine); i++)
		sum += mix(mix(mix(0, place_of_word(machine, i)), word_at(machine, i)->bits),
			   word_at(machine, i)->known);
	return sum;
}

bool machine__holds(const struct replay_machine *machine, struct provenance from)
{
	for (unsigned int i = 0; i < WORD_COUNT(machine); i++) {
		if (provenance__equal(word_at(machine, i)->from, from))
			return true;
	}
	return false;
}
