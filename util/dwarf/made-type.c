// SPDX-License-Identifier: GPL-2.0
#include "util/dwarf/made-type.h"

#include "util/base/string.h"
#include "util/dwarf/writer.h"

#define WORD 0

static const struct built_in {
	const char *name;
	unsigned int size, encoding;
	const char *aliases;
} built_ins[] = {
	{ "signed char", 1, DW_ATE_signed_char, " s8 __s8 int8_t " },
	{ "unsigned char", 1, DW_ATE_unsigned_char, " u8 __u8 uint8_t " },
	{ "short", 2, DW_ATE_signed, " s16 __s16 int16_t " },
	{ "unsigned short", 2, DW_ATE_unsigned, " u16 __u16 uint16_t " },
	{ "int", 4, DW_ATE_signed, " s32 __s32 int32_t " },
	{ "unsigned int", 4, DW_ATE_unsigned, " u32 __u32 uint32_t " },
	{ "long", WORD, DW_ATE_signed, " ssize_t intptr_t ptrdiff_t " },
	{ "unsigned long", WORD, DW_ATE_unsigned, " size_t uintptr_t " },
	{ "long long", 8, DW_ATE_signed, " s64 __s64 int64_t " },
	{ "unsigned long long", 8, DW_ATE_unsigned, " u64 __u64 uint64_t " },
	{ "char", 1, DW_ATE_signed_char, "" },
	{ "_Bool", 1, DW_ATE_boolean, " bool " },
	{ "__be16", 2, DW_ATE_unsigned, "" },
	{ "__be32", 4, DW_ATE_unsigned, "" },
	{ "__be64", 8, DW_ATE_unsigned, "" },
	{ "float", 4, DW_ATE_float, "" },
	{ "double", 8, DW_ATE_float, "" },
};

/* Those of the built-in types follow. */
enum made_label {
	LABEL_POINTER = 1,
	LABEL_ARRAY,
	LABEL_WORD,
	LABEL_BUILT_IN
};

static u64 size_of(const struct made_types *types, const struct built_in *built_in)
{
	return built_in->size ?: types->arch->pointer_size;
}

static void add_built_in(struct made_types *types, struct dwarf_writer *writer, u32 label,
			 const struct built_in *built_in)
{
	bool lacks_sign = streq(built_in->name, "char") && types->arch->has_unsigned_char;

	dwarf_writer__label(writer, label);
	dwarf_writer__add(writer, DW_TAG_base_type, false, ATTRIBUTE_NAME(built_in->name),
			  ATTRIBUTE_NUMBER(DW_AT_byte_size, size_of(types, built_in)),
			  ATTRIBUTE_NUMBER(DW_AT_encoding,
					   lacks_sign ? DW_ATE_unsigned_char : built_in->encoding));
}

static struct type type_at(const struct made_types *types, u32 label)
{
	Dwarf_Die die = {};

	dwarf_offdie(types->dwarf, types->offsets[label], &die);
	return (struct type){ die, die };
}

struct error *made_types__open(struct made_types *types, struct arena *arena,
			       const struct arch *arch, bool is_big_endian)
{
	struct dwarf_writer writer;
	struct type any;

	*types = (struct made_types){ arena, arch };
	dwarf_writer__init(&writer, arena, arch, is_big_endian,
			   LABEL_BUILT_IN + ARRAY_SIZE(built_ins));
	dwarf_writer__label(&writer, LABEL_POINTER);
	dwarf_writer__add(&writer, DW_TAG_pointer_type, false,
			  ATTRIBUTE_NUMBER(DW_AT_byte_size, arch->pointer_size));
	dwarf_writer__label(&writer, LABEL_ARRAY);
	dwarf_writer__add(&writer, DW_TAG_array_type, false, { 0 });
	add_built_in(types, &writer, LABEL_WORD,
		     &(struct built_in){ "unsigned long", WORD, DW_ATE_unsigned });
	for (u32 i = 0; i < ARRAY_SIZE(built_ins); i++)
		add_built_in(types, &writer, LABEL_BUILT_IN + i, &built_ins[i]);
	TRY(dwarf_writer__finish(&writer, &types->dwarf));
	types->offsets = writer.labels;
	any = type_at(types, LABEL_WORD);
	dwarf_diecu(&any.die, &types->unit, NULL, NULL);
	return NULL;
}

bool made_types__named(const struct made_types *types, const char *name, struct type *type)
{
	ARENA(scratch);
	const char *word = arena__printf(&scratch, " %s ", name);

	for (u32 i = 0; i < ARRAY_SIZE(built_ins); i++) {
		if (streq(built_ins[i].name, name) || strstr(built_ins[i].aliases, word)) {
			*type = type_at(types, LABEL_BUILT_IN + i);
			return true;
		}
	}
	return false;
}

struct type made_types__integer(const struct made_types *types, u64 size, bool is_signed)
{
	u32 i = 0;

	while (size_of(types, &built_ins[i]) < size && built_ins[i].size != sizeof(u64))
		i += 2;
	return type_at(types, LABEL_BUILT_IN + i + !is_signed);
}

struct type made_types__word(const struct made_types *types)
{
	return type_at(types, LABEL_WORD);
}

bool made_types__is_word(const struct made_types *types, const struct type *type)
{
	return type->die.addr == made_types__word(types).die.addr;
}

static struct type derive(const struct made_types *types, u32 label, const struct type *inner)
{
	struct type type = type_at(types, label);

	if (inner) {
		type.inner = arena__new(types->arena, struct type);
		*type.inner = *inner;
	}
	return type;
}

struct type made_types__pointer(const struct made_types *types, const struct type *inner)
{
	return derive(types, LABEL_POINTER, inner);
}

struct type made_types__array(const struct made_types *types, const struct type *inner, u64 length)
{
	struct type type = derive(types, LABEL_ARRAY, inner);

	type.length = length;
	return type;
}
