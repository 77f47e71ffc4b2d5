// SPDX-License-Identifier: GPL-2.0
#include "util/dwarf/returned.h"

#include <sys/param.h>

#include "arch/result.h"
#include "util/dwarf/compiler.h"
#include "util/dwarf/copying.h"
#include "util/dwarf/die.h"
#include "util/dwarf/rust-result.h"
#include "util/dwarf/variable.h"

#define WORD 8ULL
#define LARGEST_IN_REGISTERS (2 * WORD)
#define MAX_VISITS 4096

/* What the numbers and pointers in a record are, and which of its first two words they touch. */
struct result_survey {
	struct arena *arena;
	int visits;
	unsigned int integer_words, float_words; /* a bit for each */
	bool has_integers;
	u64 smallest_float, largest_float;
	bool is_misaligned;
	bool has_empty_array, has_atomic;
	bool is_unclear;
};

static void add_number(struct result_survey *survey, u64 first_bit, u64 bits, bool is_float)
{
	u64 first = first_bit / (WORD * 8), last = (first_bit + bits - 1) / (WORD * 8);
	unsigned int words = (first == 0) | (first <= 1 && last >= 1) << 1;

	survey->has_integers |= !is_float;
	*(is_float ? &survey->float_words : &survey->integer_words) |= words;
}

static void survey_scalar(struct result_survey *survey, struct type *type, u64 offset)
{
	u64 size = type__size(type), encoding = type__encoding(type);
	u64 part = encoding == DW_ATE_complex_float ? size / 2 : size;
	bool is_float = encoding == DW_ATE_float || encoding == DW_ATE_complex_float ||
			encoding == DW_ATE_decimal_float || type__class(type) == TYPE_ARRAY;

	if (!part || encoding >= DW_ATE_lo_user) {
		survey->is_unclear = true;
		return;
	}
	survey->is_misaligned |= offset % part;
	add_number(survey, offset * 8, size * 8, is_float);
	if (!is_float)
		return;
	survey->smallest_float = MIN(survey->smallest_float ?: part, part);
	survey->largest_float = MAX(survey->largest_float, part);
}

static void survey_type(struct result_survey *survey, struct type type, u64 offset);

static void survey_members(struct result_survey *survey, struct type *record, u64 offset)
{
	struct members members = {};

	survey->is_unclear |= dwarf_hasattr(&record->die, DW_AT_declaration) ||
			      error__ignore(type__members(survey->arena, record, &members));
	vec_for_each(member, &members) {
		struct type type;

		if (member->is_static || !type__of(&member->die, &type))
			continue;
		if (member->is_base)
			survey->is_unclear |= dwarf_hasattr(&type.die, DW_AT_declaration);
		else if (member->bit_size)
			add_number(survey, (offset + member->offset) * 8 + member->bit_offset,
				   member->bit_size, false);
		else
			survey_type(survey, type, offset + member->offset);
	}
}

static void survey_type(struct result_survey *survey, struct type type, u64 offset)
{
	struct type element;

	survey->has_atomic |= type__has_qualifier(&type, DW_TAG_atomic_type);
	if (++survey->visits > MAX_VISITS) {
		survey->is_unclear = true;
	} else if (type__class(&type) == TYPE_RECORD) {
		survey_members(survey, &type, offset);
	} else if (type__class(&type) != TYPE_ARRAY || dwarf_hasattr(&type.die, DW_AT_GNU_vector)) {
		survey_scalar(survey, &type, offset);
	} else if (type__size(&type) && type__inner(&type, &element)) {
		u64 step = MAX(type__size(&element), 1);

		for (u64 at = 0; at < MIN(type__size(&type), LARGEST_IN_REGISTERS); at += step)
			survey_type(survey, element, offset + at);
	} else {
		survey->has_empty_array = true;
	}
}

static void add_fragment(struct frame *frame, struct result_home *home, u64 offset, u64 size,
			 const unsigned char *number)
{
	struct fragment fragment = { offset, size,
				     number ?
					     expr__register(frame->pool, *number) :
					     expr__absent(frame->pool, ABSENT_RESULT_FLOAT, NULL) };

	vec__push(frame->debuginfo->arena, &home->fragments, fragment);
}

/* Why the record is not simply in integer registers or in memory. */
static enum absence check_floats(const struct result_convention *convention,
				 const struct result_survey *survey, u64 size)
{
	u64 largest = survey->largest_float;

	if (!largest)
		return PRESENT;
	if (convention->floats == FLOATS_UNKNOWN || survey->has_empty_array)
		return ABSENT_RESULT_UNKNOWN;
	/* A long double or a vector has a register of its own kind, if nothing is beside it. */
	if (convention->floats == FLOATS_BY_WORD)
		return largest > WORD && largest == size ? ABSENT_RESULT_FLOAT : PRESENT;
	if (survey->has_integers || survey->smallest_float != largest ||
	    size / largest > convention->float_limit)
		return PRESENT;
	return ABSENT_RESULT_FLOAT;
}

enum absence place_record_result(struct frame *frame, struct type *type, struct result_home *home)
{
	const struct result_convention *convention = frame->arch->results;
	ARENA(scratch);
	struct result_survey survey = { &scratch };
	const unsigned char *next;
	enum copying copying;
	enum absence reason;
	bool is_by_word;
	u64 size;

	*home = (struct result_home){};
	if (convention && !frame->is_big_endian && language_of(&frame->subprogram) == DW_LANG_Rust)
		return place_rust_result(frame, type, home);
	if (!convention || frame->is_big_endian || !is_written_in_c_or_cxx(&frame->subprogram) ||
	    !type__complete(frame->debuginfo, type))
		return ABSENT_RESULT_UNKNOWN;
	copying = copying_of(type);
	home->is_in_memory = copying == COPIED_BY_CODE;
	if (home->is_in_memory)
		return PRESENT;
	size = type__size(type);
	survey_type(&survey, *type, 0);
	reason = check_floats(convention, &survey, size);
	is_by_word = convention->floats == FLOATS_BY_WORD;
	home->is_in_memory = size > LARGEST_IN_REGISTERS || (is_by_word && survey.is_misaligned);
	if (reason || (home->is_in_memory && (survey.has_integers || !survey.is_unclear)))
		return reason;
	/* clang returns such a struct in memory, depending on its release. */
	if ((survey.has_atomic || survey.has_empty_array) && !is_from_gcc(&frame->subprogram))
		return ABSENT_RESULT_UNKNOWN;
	/* A first word that seems empty may hold bitfields without names, which DWARF omits. */
	if (survey.is_unclear || copying == COPYING_UNKNOWN ||
	    !((survey.integer_words | survey.float_words) & 1))
		return ABSENT_RESULT_UNKNOWN;
	next = convention->registers;
	for (u64 word = 0; word * WORD < size; word++)
		add_fragment(frame, home, word * WORD, MIN(WORD, size - word * WORD),
			     !is_by_word || survey.integer_words >> word & 1 ? next++ : NULL);
	return PRESENT;
}

/* Go gives each number in a result a register. If they do not all fit, it goes on the stack. */
struct go_cursor {
	struct frame *frame;
	const struct result_convention *convention;
	struct result_home *home;
	unsigned int integers, floats;
	int *visits;
};

static bool assign_go_registers(struct go_cursor *cursor, struct type type, u64 offset)
{
	const struct result_convention *convention = cursor->convention;
	bool is_complex = type__encoding(&type) == DW_ATE_complex_float;
	enum type_class class = type__class(&type);
	u64 size = type__size(&type);

	if (++*cursor->visits > MAX_VISITS)
		return false;
	if (class == TYPE_ARRAY)
		return !type__length(&type) ||
		       (type__length(&type) == 1 && type__inner(&type, &type) &&
			assign_go_registers(cursor, type, offset));
	if (class == TYPE_RECORD) {
		die_for_each_child(child, &type.die) {
			struct type member;
			u64 start = 0;

			die__number(&child, DW_AT_data_member_location, &start);
			if (type__of(&child, &member) &&
			    !assign_go_registers(cursor, member, offset + start))
				return false;
		}
		return true;
	}
	if (class == TYPE_FLOAT || is_complex) {
		add_fragment(cursor->frame, cursor->home, offset, size, NULL);
		cursor->floats += 1 + is_complex;
		return cursor->floats <= convention->go_float_count;
	}
	if (cursor->integers == convention->go_register_count)
		return false;
	add_fragment(cursor->frame, cursor->home, offset, size ?: WORD,
		     &convention->go_registers[cursor->integers++]);
	return true;
}

enum absence place_go_result(struct frame *frame, Dwarf_Die *result, struct result_home *home)
{
	struct go_cursor cursor = { frame, frame->arch->results, home, .visits = &(int){ 0 } };
	struct strings seen = {};
	ARENA(scratch);

	*home = (struct result_home){ .is_in_memory = true };
	if (!unit_has_option(&frame->subprogram, "regabi"))
		return PRESENT;
	die_for_each_child(child, &frame->subprogram) {
		const char *name = dwarf_diename(&child) ?: "";
		struct go_cursor next = cursor;
		struct type type;

		/* The compiler lists some results twice. */
		if (!is_result_parameter(&child) || strings__contains(&seen, name))
			continue;
		vec__push(&scratch, &seen, name);
		if (!cursor.convention || !type__of(&child, &type))
			break;
		*home = (struct result_home){};
		if (assign_go_registers(&next, type, 0))
			cursor = next;
		else
			*home = (struct result_home){ .is_in_memory = true };
		if (*cursor.visits > MAX_VISITS)
			break;
		if (die__equal(&child, result))
			return PRESENT;
	}
	return ABSENT_RESULT_UNKNOWN;
}
