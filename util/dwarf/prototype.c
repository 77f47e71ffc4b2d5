// SPDX-License-Identifier: GPL-2.0
#include "util/dwarf/prototype.h"

#include <errno.h>

#include "util/dwarf/shape.h"
#include "util/dwarf/writer.h"

static void add_memory(struct strbuf *expression, unsigned int base_register, u64 offset)
{
	strbuf__add_char(expression, (char)(DW_OP_breg0 + base_register));
	strbuf__add_sleb128(expression, (s64)offset);
}

static void add_piece(struct strbuf *expression, u64 size)
{
	strbuf__add_char(expression, (char)DW_OP_piece);
	strbuf__add_uleb128(expression, size);
}

/* How far into a word of memory a narrower number starts. */
static u64 padding_before(const struct prototype *prototype, u64 size)
{
	u64 word = prototype->arch->pointer_size;

	return prototype->is_big_endian && size < word ? word - size : 0;
}

static void express_indirect(const struct arch *arch, const struct argument_home *home,
			     struct strbuf *expression)
{
	if (home->register_count) {
		add_memory(expression, arch->argument_registers[home->first_register], 0);
		return;
	}
	add_memory(expression, arch->stack_pointer, home->stack_offset);
	strbuf__add_char(expression, DW_OP_deref);
}

static void express_direct(const struct prototype *prototype, const struct argument_home *home,
			   u64 size, struct strbuf *expression)
{
	const struct arch *arch = prototype->arch;
	bool has_pieces = home->register_count + home->uses_stack > 1;

	for (unsigned int i = 0; i < home->register_count; i++) {
		u64 piece = size < arch->pointer_size ? size : arch->pointer_size;

		strbuf__add_char(
			expression,
			(char)(DW_OP_reg0 + arch->argument_registers[home->first_register + i]));
		if (has_pieces)
			add_piece(expression, piece);
		size -= piece;
	}
	if (!home->uses_stack)
		return;
	add_memory(expression, arch->stack_pointer,
		   home->stack_offset + padding_before(prototype, size));
	if (has_pieces)
		add_piece(expression, size);
}

static void set_location(struct arena *arena, struct parameter *parameter,
			 struct strbuf *expression)
{
	parameter->location_size = expression->length;
	parameter->location = strbuf__detach(expression);
	arena__on_release(arena, free, (void *)parameter->location);
}

struct error *prototype__place_by_convention(struct prototype *prototype)
{
	struct argument_shape shape = shape_of(&prototype->result);
	struct argument_cursor cursor;

	if (!argument_cursor__init(&cursor, prototype->arch, &shape))
		return error__new(ENOTSUP, "On %s, types do not tell where arguments are.",
				  prototype->arch->name);
	vec_for_each(parameter, &prototype->parameters) {
		struct argument_home home;
		STRBUF(expression);

		shape = shape_of(&parameter->type);
		if (!argument_cursor__next(&cursor, &shape, &home) || !shape.size)
			continue;
		if (home.is_indirect)
			express_indirect(prototype->arch, &home, &expression);
		else
			express_direct(prototype, &home, shape.size, &expression);
		set_location(prototype->arena, parameter, &expression);
	}
	return NULL;
}

void prototype__place_in_saved_registers(struct prototype *prototype,
					 const struct syscall_convention *convention)
{
	for (size_t i = 0; i < prototype->parameters.count && i < MAX_SYSCALL_ARGUMENTS; i++) {
		struct parameter *parameter = &prototype->parameters.items[i];
		u64 size = shape_of(&parameter->type).size;
		STRBUF(expression);

		if (size > prototype->arch->pointer_size)
			return;
		add_memory(&expression, prototype->arch->argument_registers[0],
			   convention->saved_at[i] + padding_before(prototype, size));
		set_location(prototype->arena, parameter, &expression);
	}
}

/* The types stay in their own Dwarf. The new one refers to it as to dwz's shared file. */
static struct die_attribute type_attribute(Dwarf_Die *type, Dwarf **types)
{
	if (type->addr && !*types)
		*types = dwarf_cu_getdwarf(type->cu);
	if (!type->addr || dwarf_cu_getdwarf(type->cu) != *types)
		return (struct die_attribute){};
	return (struct die_attribute){ DW_AT_type, DW_FORM_GNU_ref_alt, dwarf_dieoffset(type) };
}

struct error *prototype__to_dwarf(struct prototype *prototype, struct image_addr entry,
				  Dwarf_Die *subprogram)
{
	const u32 label = 1;
	struct dwarf_writer writer;
	Dwarf *dwarf, *types = NULL;

	dwarf_writer__init(&writer, prototype->arena, prototype->arch, prototype->is_big_endian,
			   label + 1);
	dwarf_writer__label(&writer, label);
	dwarf_writer__add(&writer, DW_TAG_subprogram, true, ATTRIBUTE_NAME(prototype->name),
			  type_attribute(&prototype->result, &types),
			  { DW_AT_low_pc, DW_FORM_addr, entry.value },
			  ATTRIBUTE_NUMBER(DW_AT_high_pc, 1));
	/* A list is believed at the entry. A bare expression might hold only after the prologue. */
	vec_for_each(parameter, &prototype->parameters) {
		struct die_attribute place = { DW_AT_declaration, DW_FORM_flag_present };

		if (parameter->location)
			place = (struct die_attribute){ DW_AT_location, DW_FORM_sec_offset,
							dwarf_writer__add_location(
								&writer, entry.value,
								parameter->location,
								parameter->location_size) };
		dwarf_writer__add(&writer, DW_TAG_formal_parameter, false,
				  ATTRIBUTE_NAME(parameter->name),
				  type_attribute(&parameter->type, &types), place);
	}
	dwarf_writer__end_children(&writer);
	TRY(dwarf_writer__finish(&writer, &dwarf));
	if (types)
		dwarf_setalt(dwarf, types);
	dwarf_offdie(dwarf, writer.labels[label], subprogram);
	return NULL;
}
