// SPDX-License-Identifier: GPL-2.0
#include "util/value/operand.h"

#include "util/base/string.h"
#include "util/code/effect.h"
#include "util/dwarf/entry.h"
#include "util/kernel/kernel.h"
#include "util/value/check/pending-store.h"
#include "util/value/static.h"

static const char stays_off[] =
	"its register is set by an instruction that the probe has to stay off";
static const char stays_ahead[] =
	"it may be set by an instruction that the probe has to stay ahead of";

/* A return probe finds the registers and the stack changed. The kernel can save $argN for it. */
static const char *recall_entry(struct reader *reader, struct term *term)
{
	struct target *target = reader->place.target;
	unsigned int number = argument_number(target->arch, term->name);

	if (target->kind == TARGET_PROGRAM)
		return "it is gone when the function returns";
	if (!number)
		return "it is in no argument register, and only those are saved for a return probe";
	term->base = TERM_OPERAND;
	term->name = arena__printf(reader->arena, "$arg%u", number);
	return NULL;
}

static const char *describe_origin(struct arena *arena, const struct term *term,
				   const char *operand)
{
	const char *whole;

	if (term__is_constant(term))
		return arena__printf(arena, "the constant %s", operand + 1);
	if (term->base == TERM_OPERAND && !term->load_count)
		whole = streq(operand, "$retval") ? "the result register" : operand;
	else if (!term->load_count)
		whole = arena__printf(arena, "register %s", operand);
	else if (term->load_count > 1)
		whole = arena__printf(arena, "memory at %s, through %u more %s", operand,
				      term->load_count - 1,
				      term->load_count > 2 ? "reads" : "read");
	else if (term->base == TERM_REGISTER || term->base == TERM_OPERAND)
		whole = arena__printf(arena, "memory at %s%s%+lld",
				      term->base == TERM_REGISTER ? "%" : "", term->name,
				      term->loads[0]);
	else
		whole = arena__printf(arena, "static memory at %s", operand);
	if (!term->shift && term->width % 8 == 0)
		return whole;
	return arena__printf(arena, "bits %u to %u of %s", term->shift,
			     term->shift + term->width - 1, whole);
}

static const char *format_term(struct reader *reader, const struct term *term, bool in_user_memory,
			       struct strbuf *text, const char **caveat)
{
	unsigned int innermost = term->base == TERM_ADDRESS || term->base == TERM_SYMBOL;
	const char *reason = NULL;

	if (term->load_count < innermost)
		return "it is an address that depends on where the file is loaded";
	if (term->addend)
		return REASON_COMPUTED;
	for (unsigned int i = term->load_count; i-- > innermost;) {
		s64 offset = term->loads[i];

		strbuf__addf(text, "%c%s%llu(", offset < 0 ? '-' : '+',
			     in_user_memory && i + 1 == term->load_count ? "u" : "",
			     offset < 0 ? -(u64)offset : (u64)offset);
	}
	if (innermost)
		reason = format_static(&reader->place, term, text, caveat);
	else
		strbuf__addf(text, "%s%s", term->base == TERM_REGISTER ? "%" : "", term->name);
	for (unsigned int i = innermost; i < term->load_count; i++)
		strbuf__add_char(text, ')');
	return reason;
}

const char *check_pointer_width(struct target *target, const char *fetch, const char *type)
{
	const struct arch *kernel = kernel__arch(target->context);
	const char *slot = strstr(fetch, "$stack");
	unsigned int loads = type && strstr(type, "string[");

	if (target->kind != TARGET_PROGRAM || !kernel ||
	    kernel->pointer_size <= target->arch->pointer_size || *fetch == '\\' ||
	    error__ignore(kernel__check_can_run(target->context, target->file, true)))
		return NULL;
	if (slot && is_identifier_char(slot[strlen("$stack")]))
		return "this 64-bit kernel takes the stack slots of a 32-bit program for 8 bytes each";
	for (const char *c = fetch; *c; c++)
		loads += *c == '(' || *c == '@';
	if (loads < 2)
		return NULL;
	return "it lies behind a pointer in memory, of which this 64-bit kernel would read 8 bytes although the program has 4";
}

const char *spell_operand(struct reader *reader, struct term term, bool in_user_memory,
			  struct field *field, struct reading *reading)
{
	struct target *target = reader->place.target;
	const char *reason = NULL, *caveat = NULL;
	STRBUF(text);

	if (term.base == TERM_ADDRESS && !term.load_count && target->kind == TARGET_PROGRAM &&
	    target->file->header.e_type == ET_EXEC)
		term.base = TERM_CONSTANT;
	if (term.base == TERM_REGISTER && reader->at_return)
		reason = recall_entry(reader, &term);
	if (term.base == TERM_REGISTER &&
	    reader->place.overwritten & register_bit(register_from_name(target->arch, term.name)))
		reason = stays_off;
	if (term.load_count && reader->place.is_before_store)
		reason = stays_ahead;
	reason = reason ?: doubt_memory(&reader->frame, &reader->schedule, &term, field->size);
	if (term__is_constant(&term))
		strbuf__addf(&text, field->facts.is_signed ? "\\%lld" : "\\%llu", term.addend);
	else
		reason = reason ?: format_term(reader, &term, in_user_memory, &text, &caveat);
	reason = reason ?: check_pointer_width(target, strbuf__str(&text), field->type);
	if (reason)
		return reason;
	if (caveat)
		vec__push(reader->arena, &reading->warnings,
			  arena__printf(reader->arena, "%s %s.", field->facts.expression, caveat));
	field->fetch = arena__strdup(reader->arena, strbuf__str(&text));
	field->facts.origin = describe_origin(reader->arena, &term, field->fetch);
	return NULL;
}

const char *check_raw_operand(const struct probe_place *place, const char *operand)
{
	const struct arch *arch = place->target->arch;
	const char *named = strchr(operand, '%');

	if (*operand == '\\')
		return NULL;
	for (unsigned int i = 0; named && i < FIRST_FLOAT_REGISTER; i++) {
		const char *name = arch__register_name(arch, i);
		const char *rest = name ? skip_prefix(named + 1, name) : NULL;

		if (rest && !is_identifier_char(*rest) && place->overwritten & register_bit(i))
			return stays_off;
	}
	return place->is_before_store && strpbrk(operand, "(@") ? stays_ahead : NULL;
}
