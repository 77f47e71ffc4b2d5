// SPDX-License-Identifier: GPL-2.0
/* BTF lacks inlined functions, but a system call's own trace event spells out its parameters. */
#include "util/value/prototype/syscall-event.h"

#include <errno.h>

#include "util/base/file.h"
#include "util/base/string.h"
#include "util/btf/types.h"
#include "util/dwarf/writer.h"
#include "util/kernel/tracefs.h"

/* All that is known of types in a kernel without BTF. The index is the label. */
enum plain_type {
	PLAIN_CHAR = 1,
	PLAIN_STRING,
	PLAIN_INT,
	PLAIN_UNSIGNED,
	PLAIN_LONG,
	PLAIN_WORD,
	PLAIN_TYPE_COUNT
};

static const struct {
	const char *name;
	unsigned int encoding; /* 0 for the pointer */
	unsigned int size;     /* 0 for that of a pointer */
} plain_types[PLAIN_TYPE_COUNT] = {
	[PLAIN_CHAR] = { "char", DW_ATE_unsigned_char, 1 },
	[PLAIN_STRING] = { "char *" },
	[PLAIN_INT] = { "int", DW_ATE_signed, 4 },
	[PLAIN_UNSIGNED] = { "unsigned int", DW_ATE_unsigned, 4 },
	[PLAIN_LONG] = { "long", DW_ATE_signed },
	[PLAIN_WORD] = { "unsigned long", DW_ATE_unsigned },
};

struct type_source {
	struct btf_types *btf; /* may be NULL */
	struct dwarf_writer writer;
	Dwarf *plain;
};

static struct error *type_source__open(struct type_source *source, struct target *kernel,
				       const struct prototype *prototype)
{
	struct dwarf_writer *writer = &source->writer;

	if (!error__ignore(target__btf(kernel, &source->btf)))
		return NULL;
	dwarf_writer__init(writer, prototype->arena, prototype->arch, prototype->is_big_endian,
			   PLAIN_TYPE_COUNT);
	for (u32 label = PLAIN_CHAR; label < PLAIN_TYPE_COUNT; label++) {
		u64 size = plain_types[label].size ?: prototype->arch->pointer_size;

		dwarf_writer__label(writer, label);
		if (label == PLAIN_STRING)
			dwarf_writer__add(writer, DW_TAG_pointer_type, false,
					  ATTRIBUTE_NUMBER(DW_AT_byte_size, size),
					  ATTRIBUTE_TYPE(PLAIN_CHAR));
		else
			dwarf_writer__add(
				writer, DW_TAG_base_type, false,
				ATTRIBUTE_NAME(plain_types[label].name),
				ATTRIBUTE_NUMBER(DW_AT_byte_size, size),
				ATTRIBUTE_NUMBER(DW_AT_encoding, plain_types[label].encoding));
	}
	return dwarf_writer__finish(writer, &source->plain);
}

/* Every argument arrives as one unsigned long, so that much is true of a type that is unknown. */
static struct error *type_source__find(struct type_source *source, const char *text,
				       Dwarf_Die *type)
{
	u32 label = PLAIN_CHAR;

	if (source->btf)
		return btf_types__die(source->btf,
				      btf_types__parse(source->btf, text) ?:
					      btf_types__parse(source->btf, "unsigned long"),
				      type);
	text = skip_prefix(text, "const ") ?: text;
	while (label < PLAIN_WORD && !streq(plain_types[label].name, text))
		label++;
	dwarf_offdie(source->plain, source->writer.labels[label], type);
	return NULL;
}

/* @declaration is as "const char * filename". */
static struct error *add_field(struct type_source *types, char *declaration,
			       struct prototype *prototype)
{
	char *name = strrchr(declaration, ' ');
	struct parameter parameter = { name ? name + 1 : "" };

	if (name)
		*name = '\0';
	TRY(type_source__find(types, declaration, &parameter.type));
	vec__push(prototype->arena, &prototype->parameters, parameter);
	return NULL;
}

struct error *read_syscall_event(const struct probe_place *place, struct prototype *prototype)
{
	struct context *context = place->target->context;
	struct type_source types = {};
	const char *root, *path;
	char *text;

	if (!place->target->is_running)
		return error__new(ENOENT, "Without DWARF, only the running kernel can name them.");
	TRY(tracefs__root(context, &root));
	path = arena__printf(context->arena, "%s/events/syscalls/sys_enter_%s/format", root,
			     place->function + strlen("sys_"));
	TRY(file__read(context->arena, path, &text, NULL));
	TRY(type_source__open(&types, place->target, prototype));
	text = strstr(text, "__syscall_nr;");
	if (!text)
		return error__new(ENOENT, "%s has an unknown form.", path);
	while ((text = strstr(text, "\tfield:"))) {
		text += strlen("\tfield:");
		/* Newer kernels add copies of user memory after the arguments. */
		if (starts_with(text, "__data_loc"))
			break;
		TRY(add_field(&types, arena__strndup(context->arena, text, strcspn(text, ";")),
			      prototype));
	}
	return type_source__find(&types, "long", &prototype->result);
}
