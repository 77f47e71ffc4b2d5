// SPDX-License-Identifier: GPL-2.0
#include "util/replay/patches.h"

#include "util/base/bytes.h"
#include "util/base/string.h"
#include "util/code/relocation.h"

/* Each entry of these tables starts with 32-bit distances from themselves. */
#define KEY_ENTRY_SIZE 16
#define FAULT_ENTRY_SIZE 12
#define BUG_FLAGS_OFFSET 10
#define BUG_IS_WARNING 1

struct patch_table {
	u64 address;
	const u8 *bytes;
	size_t size;
};

static void read_relocations(struct patches *patches, struct target *target,
			     const struct section *section)
{
	ARENA(scratch);
	struct relocation_reader reader = relocation_reader__open(&scratch, target, section->name);
	struct module_relocation field;

	while (relocation_reader__next(&reader, &field)) {
		struct patch *patch;

		if (!relocation_reader__resolve(&reader, &field))
			continue;
		patch = arena__new(target->context->arena, struct patch);
		if (field.home)
			patch->address = module_relocation__address(&field);
		else
			patch->name = field.name;
		idmap__set(&patches->relocations, section->start.value + field.offset, patch);
	}
}

static struct patch_table find_table(struct target *target, const char *name)
{
	struct arena *arena = target->context->arena;
	const struct symbol *start, *stop;
	struct patch_table table = {};
	struct site site;

	vec_for_each(section, &target->layout.sections) {
		if (streq(section->name, name) && site__in_section(section, 0, &site)) {
			table.address = section->start.value;
			table.bytes = site__bytes(site, &target->layout, target->file, &table.size);
			return table;
		}
	}
	start = symbols__named(target->symbols, arena__printf(arena, "__start_%s", name));
	stop = symbols__named(target->symbols, arena__printf(arena, "__stop_%s", name));
	if (!start || !stop)
		return table;
	table.address = site__address(start->site).value;
	table.bytes = site__bytes(start->site, &target->layout, target->file, &table.size);
	if (site__address(stop->site).value - table.address < table.size)
		table.size = site__address(stop->site).value - table.address;
	return table;
}

static u64 follow_field(const struct patches *patches, const struct patch_table *table, size_t at)
{
	const struct patch *relocation = idmap__get(&patches->relocations, table->address + at);

	return relocation ? relocation->address :
			    table->address + at + (s32)load_number(table->bytes + at, 4, false);
}

static void read_detours(struct patches *patches, struct target *target, const char *name,
			 size_t step, struct idmap *detours)
{
	struct patch_table table = find_table(target, name);

	for (size_t at = 0; table.bytes && at + step <= table.size; at += step) {
		struct patch *patch = arena__new(target->context->arena, struct patch);

		patch->address = follow_field(patches, &table, at + 4);
		idmap__set(detours, follow_field(patches, &table, at), patch);
	}
}

/* Newer kernels have the format of the message in each entry too. */
static void read_warnings(struct patches *patches, struct target *target)
{
	struct patch_table table = find_table(target, "__bug_table");
	size_t step = 12;
	struct site site;

	if (!table.bytes)
		return;
	if (table.size % step ||
	    (table.size > step &&
	     !layout__code_at(&target->layout,
			      (struct image_addr){ follow_field(patches, &table, step) }, &site)))
		step += 4;
	for (size_t at = 0; at + step <= table.size; at += step) {
		if (table.bytes[at + BUG_FLAGS_OFFSET + step - 12] & BUG_IS_WARNING)
			idmap__set(&patches->warnings, follow_field(patches, &table, at), patches);
	}
}

static void release(void *object)
{
	struct patches *patches = object;

	idmap__release(&patches->relocations, NULL);
	idmap__release(&patches->keys, NULL);
	idmap__release(&patches->faults, NULL);
	idmap__release(&patches->warnings, NULL);
}

const struct patches *patches__read(struct target *target)
{
	struct arena *arena = target->context->arena;
	struct patches *patches = arena__new(arena, struct patches);

	if (target->kind == TARGET_PROGRAM || !target->file)
		return patches;
	arena__on_release(arena, release, patches);
	if (target->layout.is_relocatable) {
		vec_for_each(section, &target->layout.sections)
			read_relocations(patches, target, section);
	}
	read_detours(patches, target, "__jump_table", KEY_ENTRY_SIZE, &patches->keys);
	read_detours(patches, target, "__ex_table", FAULT_ENTRY_SIZE, &patches->faults);
	read_warnings(patches, target);
	return patches;
}
