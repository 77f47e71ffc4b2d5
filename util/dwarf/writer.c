// SPDX-License-Identifier: GPL-2.0
#include "util/dwarf/writer.h"

#include <errno.h>
#include <string.h>

#include "util/base/bytes.h"
#include "util/elf/compose.h"

#define OFFSET_SIZE 4
#define MAX_ATTRIBUTES 8

void strbuf__add_uleb128(struct strbuf *buffer, u64 value)
{
	for (; value >= 0x80; value >>= 7)
		strbuf__add_char(buffer, (char)(value | 0x80));
	strbuf__add_char(buffer, (char)value);
}

void strbuf__add_sleb128(struct strbuf *buffer, s64 value)
{
	for (; value >= 0x40 || value < -0x40; value >>= 7)
		strbuf__add_char(buffer, (char)(value | 0x80));
	strbuf__add_char(buffer, (char)(value & 0x7f));
}

static void add_fixed_to(struct dwarf_writer *writer, struct strbuf *section, u64 value,
			 size_t size)
{
	u8 bytes[sizeof(value)];

	store_number(bytes, size, writer->is_big_endian, value);
	strbuf__add_bytes(section, bytes, size);
}

static void add_fixed(struct dwarf_writer *writer, u64 value, size_t size)
{
	add_fixed_to(writer, &writer->info, value, size);
}

void dwarf_writer__init(struct dwarf_writer *writer, struct arena *arena, const struct arch *arch,
			bool is_big_endian, size_t label_count)
{
	static const u8 head[COMPOSED_HEAD_SIZE];

	*writer = (struct dwarf_writer){ arena, arch, is_big_endian };
	writer->labels = arena__alloc(arena, label_count, sizeof(*writer->labels));
	strbuf__add_bytes(&writer->info, head, sizeof(head));
	add_fixed(writer, 0, OFFSET_SIZE); /* the length, known at the end */
	add_fixed(writer, 4, 2);	   /* the version */
	add_fixed(writer, 0, OFFSET_SIZE); /* where the abbreviations are */
	add_fixed(writer, arch->pointer_size, 1);
	dwarf_writer__add(writer, DW_TAG_compile_unit, true,
			  ATTRIBUTE_NUMBER(DW_AT_language, DW_LANG_C11));
}

void dwarf_writer__label(struct dwarf_writer *writer, u32 label)
{
	writer->labels[label] = writer->info.length - COMPOSED_HEAD_SIZE;
}

static size_t abbreviation_code(struct dwarf_writer *writer, unsigned int tag, bool has_children,
				const struct die_attribute *attributes, size_t count)
{
	/* The low bytes tell apart all that is written here, and none of them is zero. */
	char key[2 * MAX_ATTRIBUTES + 3] = { (char)tag, has_children ? 'y' : 'n' };
	struct strbuf *table = &writer->abbreviations;
	size_t *code, length = 2;

	for (size_t i = 0; i < count && i < MAX_ATTRIBUTES; i++) {
		if (!attributes[i].name)
			continue;
		key[length++] = (char)attributes[i].name;
		key[length++] = (char)attributes[i].form;
	}
	code = strmap__get(&writer->codes, key);
	if (code)
		return *code;
	code = arena__new(writer->arena, size_t);
	*code = writer->codes.count + 1;
	strmap__set(writer->arena, &writer->codes, arena__strdup(writer->arena, key), code);
	strbuf__add_uleb128(table, *code);
	strbuf__add_uleb128(table, tag);
	strbuf__add_uleb128(table, has_children);
	for (size_t i = 0; i < count; i++) {
		if (!attributes[i].name)
			continue;
		strbuf__add_uleb128(table, attributes[i].name);
		strbuf__add_uleb128(table, attributes[i].form);
	}
	strbuf__add_bytes(table, "\0", 2);
	return *code;
}

static void add_value(struct dwarf_writer *writer, const struct die_attribute *attribute)
{
	switch (attribute->form) {
	case DW_FORM_udata:
		strbuf__add_uleb128(&writer->info, attribute->number);
		break;
	case DW_FORM_sdata:
		strbuf__add_sleb128(&writer->info, (s64)attribute->number);
		break;
	case DW_FORM_string:
		strbuf__add_bytes(&writer->info, attribute->bytes, strlen(attribute->bytes) + 1);
		break;
	case DW_FORM_addr:
		add_fixed(writer, attribute->number, writer->arch->pointer_size);
		break;
	case DW_FORM_ref4:
		vec__push(writer->arena, &writer->references, writer->info.length);
		add_fixed(writer, attribute->number, OFFSET_SIZE);
		break;
	case DW_FORM_GNU_ref_alt:
	case DW_FORM_sec_offset:
		add_fixed(writer, attribute->number, OFFSET_SIZE);
		break;
	default: /* DW_FORM_flag_present */
		break;
	}
}

void dwarf_writer__add_die(struct dwarf_writer *writer, unsigned int tag, bool has_children,
			   const struct die_attribute *attributes, size_t count)
{
	strbuf__add_uleb128(&writer->info,
			    abbreviation_code(writer, tag, has_children, attributes, count));
	for (size_t i = 0; i < count; i++) {
		if (attributes[i].name)
			add_value(writer, &attributes[i]);
	}
}

void dwarf_writer__end_children(struct dwarf_writer *writer)
{
	strbuf__add_char(&writer->info, 0);
}

u64 dwarf_writer__add_location(struct dwarf_writer *writer, u64 address, const char *expression,
			       size_t size)
{
	struct strbuf *list = &writer->locations;
	size_t word = writer->arch->pointer_size;
	u64 start = list->length;

	add_fixed_to(writer, list, address, word);
	add_fixed_to(writer, list, address + 1, word);
	add_fixed_to(writer, list, size, 2);
	strbuf__add_bytes(list, expression, size);
	add_fixed_to(writer, list, 0, word);
	add_fixed_to(writer, list, 0, word);
	return start;
}

static void release_dwarf(void *dwarf)
{
	Elf *elf = dwarf_getelf(dwarf);

	dwarf_end(dwarf);
	elf_end(elf);
}

struct error *open_composed_dwarf(struct arena *arena, u8 *bytes, size_t size, Dwarf **result)
{
	Elf *elf;

	elf_version(EV_CURRENT);
	elf = elf_memory((char *)bytes, size);
	*result = dwarf_begin_elf(elf, DWARF_C_READ, NULL);
	if (!*result) {
		elf_end(elf);
		return error__new(EBADMSG, "libdw refuses generated DWARF: %s", dwarf_errmsg(-1));
	}
	arena__on_release(arena, release_dwarf, *result);
	return NULL;
}

/* Moves @content behind .debug_info, whose buffer becomes the file. */
static struct section_extent append_section(struct dwarf_writer *writer, const char *name,
					    struct strbuf *content)
{
	struct section_extent extent = { name, writer->info.length, content->length };

	strbuf__add_bytes(&writer->info, strbuf__str(content), content->length);
	strbuf__release(content);
	return extent;
}

struct error *dwarf_writer__finish(struct dwarf_writer *writer, Dwarf **result)
{
	struct section_extent sections[3] = { { ".debug_info", COMPOSED_HEAD_SIZE } };
	bool is_big_endian = writer->is_big_endian;
	size_t size;
	u8 *bytes;

	dwarf_writer__end_children(writer);
	strbuf__add_char(&writer->abbreviations, 0);
	sections[0].size = writer->info.length - COMPOSED_HEAD_SIZE;
	sections[1] = append_section(writer, ".debug_abbrev", &writer->abbreviations);
	sections[2] = append_section(writer, ".debug_loc", &writer->locations);
	size = writer->info.length;
	bytes = (u8 *)strbuf__detach(&writer->info);
	arena__on_release(writer->arena, free, bytes);
	vec_for_each(at, &writer->references)
		store_number(bytes + *at, OFFSET_SIZE, is_big_endian,
			     writer->labels[load_number(bytes + *at, OFFSET_SIZE, is_big_endian)]);
	store_number(bytes + COMPOSED_HEAD_SIZE, OFFSET_SIZE, is_big_endian,
		     sections[0].size - OFFSET_SIZE);
	compose_elf_head(bytes, is_big_endian, sections, ARRAY_SIZE(sections));
	return open_composed_dwarf(writer->arena, bytes, size, result);
}
