// SPDX-License-Identifier: GPL-2.0
/*
 * SYSCALL_DEFINE(openat, ...) makes up to three functions:
 *
 *   __x64_sys_openat(regs)     the wrapper, where the architecture has them; else an alias of
 *   __se_sys_openat(long ...)  which calls
 *   __do_sys_openat(...)       which has the real names and types, and is nearly always inlined.
 *
 * Only the outermost has an entry that every call passes, and a return. So the probe goes there,
 * and the parameters of the innermost are located in what the outermost is given.
 */
#include "util/argument/syscall.h"

#include <errno.h>

#include "util/base/file.h"
#include "util/base/string.h"
#include "util/btf/types.h"
#include "util/dwarf/die.h"
#include "util/dwarf/writer.h"
#include "util/tracefs.h"

bool may_be_syscall(const struct probe_place *place)
{
	return place->target->kind == TARGET_KERNEL && place->kind == PLACE_ENTRY &&
	       place->symbol && starts_with(place->function, "sys_");
}

static bool read_from_dwarf(struct probe_place *place, struct prototype *prototype)
{
	const char *name = arena__printf(prototype->arena, "__do_%s", place->function);
	Dwarf_Die unit;

	if (!place->scope.addr || !dwarf_diecu(&place->scope, &unit, NULL, NULL))
		return false;
	die_for_each_child(function, &unit) {
		Dwarf_Die origin;

		if (dwarf_tag(&function) != DW_TAG_subprogram || !die__has_name(&function, name))
			continue;
		origin = die__origin(&function);
		die__reference(&origin, DW_AT_type, &prototype->result);
		die_for_each_child(child, &origin) {
			struct parameter parameter = { dwarf_diename(&child) ?: "" };

			if (dwarf_tag(&child) == DW_TAG_formal_parameter &&
			    die__reference(&child, DW_AT_type, &parameter.type))
				vec__push(prototype->arena, &prototype->parameters, parameter);
		}
		return true;
	}
	return false;
}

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

/* BTF lacks inlined functions, but the call's own trace event spells out its parameters. */
static struct error *read_from_tracefs(struct probe_place *place, struct prototype *prototype)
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

static bool has_alias(const struct probe_place *place, const char *prefix, const char *name)
{
	const struct symbol *alias =
		symbols__named(place->target->symbols,
			       arena__printf(place->target->context->arena, "%s%s", prefix, name));

	return alias && site__equal(alias->site, place->symbol->site);
}

/* Before Linux 4.17 the middle function was SyS_openat. */
static bool takes_longs(const struct probe_place *place)
{
	return has_alias(place, "__se_", place->function) ||
	       has_alias(place, "SyS_", place->function + strlen("sys_"));
}

struct error *syscall_prototype(struct probe_place *place, struct prototype *prototype)
{
	const struct syscall_convention *convention = arch__syscall_convention(prototype->arch);
	bool is_direct = takes_longs(place);

	if (!is_direct &&
	    (!convention || !has_alias(place, convention->wrapper_prefix, place->function)))
		return error__new(ENOENT, "%s is no system call.", place->function);
	if (!read_from_dwarf(place, prototype))
		TRY(read_from_tracefs(place, prototype));
	if (is_direct)
		return prototype__place_by_convention(prototype);
	prototype__place_in_saved_registers(prototype, convention);
	return NULL;
}
