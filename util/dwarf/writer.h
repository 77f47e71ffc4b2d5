/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_DWARF_WRITER_H
#define PERF_DWARF_WRITER_H

#include <dwarf.h>
#include <elfutils/libdw.h>

#include "arch/arch.h"
#include "util/base/error.h"
#include "util/base/strbuf.h"
#include "util/base/strmap.h"
#include "util/base/vec.h"

/*
 * Writes one unit of DWARF in memory and opens it. What is known by other means, such as BTF, then
 * goes through the same code as real debug info.
 */
struct dwarf_writer {
	struct arena *arena;
	const struct arch *arch;
	bool is_big_endian;

	struct strbuf info;
	struct strbuf abbreviations;
	struct strbuf locations;
	struct strmap codes;
	u32 *labels;		/* the offset of the DIE with each label; 0 if there is none */
	VEC(size_t) references; /* places in @info that still hold a label */
};

/* One whose name is 0 is left out. */
struct die_attribute {
	unsigned int name;
	unsigned int form;
	u64 number;
	const char *bytes;
};

#define ATTRIBUTE_NUMBER(name, value)      \
	{                                  \
		name, DW_FORM_udata, value \
	}
#define ATTRIBUTE_NAME(text)                                              \
	{                                                                 \
		*(text) ? DW_AT_name : 0, DW_FORM_string, .bytes = (text) \
	}
#define ATTRIBUTE_TYPE(label)                                 \
	{                                                     \
		(label) ? DW_AT_type : 0, DW_FORM_ref4, label \
	}

/* The unit is in C and its DIE is open. Labels run from 1 to below @label_count. */
void dwarf_writer__init(struct dwarf_writer *writer, struct arena *arena, const struct arch *arch,
			bool is_big_endian, size_t label_count);

/* Gives the next DIE a label, by which DW_FORM_ref4 attributes refer to it. */
void dwarf_writer__label(struct dwarf_writer *writer, u32 label);

void dwarf_writer__add_die(struct dwarf_writer *writer, unsigned int tag, bool has_children,
			   const struct die_attribute *attributes, size_t count);
void dwarf_writer__end_children(struct dwarf_writer *writer);

#define dwarf_writer__add(writer, tag, has_children, ...)                                         \
	dwarf_writer__add_die(writer, tag, has_children, (struct die_attribute[]){ __VA_ARGS__ }, \
			      ARRAY_SIZE(((struct die_attribute[]){ __VA_ARGS__ })))

/* A location list for the one byte at @address. Gives the value for its DW_FORM_sec_offset. */
u64 dwarf_writer__add_location(struct dwarf_writer *writer, u64 address, const char *expression,
			       size_t size);

/* The result lives as long as the arena. Only the labels of @writer remain of use. */
struct error *dwarf_writer__finish(struct dwarf_writer *writer, Dwarf **result);

/* For bytes that start with a compose_elf_head() and live as long as @arena. */
struct error *open_composed_dwarf(struct arena *arena, u8 *bytes, size_t size, Dwarf **result);

/* For location expressions. */
void strbuf__add_uleb128(struct strbuf *buffer, u64 value);
void strbuf__add_sleb128(struct strbuf *buffer, s64 value);

#endif
