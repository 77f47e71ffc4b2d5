// SPDX-License-Identifier: GPL-2.0
#include "util/place/safety/kernel-table.h"

#include <sys/param.h>

#include "util/base/bytes.h"
#include "util/base/string.h"
#include "util/code/relocation.h"

#define SEARCHES_BEFORE_SORTING 64

/* An arm64 vmlinux holds zeros for its pointers, and fills them in as it boots. */
static void read_boot_relocations(struct kernel_table *table, struct target *target, u64 start,
				  u64 size)
{
	Elf_Data *data = elf_file__section_data(target->file, ".rela.dyn");
	const Elf64_Rela *relocations = data ? data->d_buf : NULL;

	if (!data || data->d_type != ELF_T_RELA || target->arch->pointer_size != 8)
		return;
	for (size_t i = 0; i < data->d_size / sizeof(*relocations); i++) {
		Elf64_Rela relocation;

		memcpy(&relocation, &relocations[i], sizeof(relocation));
		if (relocation.r_offset - start < size && !ELF64_R_SYM(relocation.r_info))
			vec__push(target->context->arena, &table->addresses, relocation.r_addend);
	}
}

static void read_from_vmlinux(struct kernel_table *table, struct target *target,
			      const struct kernel_table_kind *kind)
{
	const struct symbol *start = symbols__named(target->symbols, kind->start),
			    *stop = symbols__named(target->symbols, kind->stop);
	size_t step = kind->entry_size ?: target->arch->pointer_size, room;
	bool is_big_endian = target->file->is_big_endian;
	const u8 *bytes =
		start ? site__bytes(start->site, &target->layout, target->file, &room) : NULL;
	u64 base, size;

	/* A symbol at the very end of a section has no site, and so is not found. */
	if (!bytes || (!stop && !streq(start->site.section->name, kind->section)))
		return;
	base = site__address(start->site).value;
	size = stop ? site__address(stop->site).value - base : room;
	if (!size || size > room || size % step)
		return;
	if (!kind->entry_size && !load_number(bytes + size - step, step, is_big_endian)) {
		read_boot_relocations(table, target, base, size);
		return;
	}
	vec__reserve(target->context->arena, &table->addresses, size / step);
	for (u64 at = 0; at < size; at += step) {
		u64 address = kind->entry_size ?
				      base + at + (s32)load_number(bytes + at, 4, is_big_endian) :
				      load_number(bytes + at, step, is_big_endian);
		struct site site;

		/* An entry's size depends on the configuration. A wrong one shows at once. */
		if (kind->entry_size && at < 8 * step &&
		    !layout__code_at(&target->layout, (struct image_addr){ address }, &site)) {
			table->addresses.count = 0;
			return;
		}
		vec__push(target->context->arena, &table->addresses, address);
	}
}

static void read_from_module(struct kernel_table *table, struct target *target,
			     const struct kernel_table_kind *kind)
{
	struct arena *arena = target->context->arena;
	struct relocation_reader reader = relocation_reader__open(arena, target, kind->section);
	struct module_relocation field;
	struct site site;

	while (relocation_reader__next(&reader, &field)) {
		if (kind->entry_size && field.offset % kind->entry_size)
			continue;
		if (relocation_reader__resolve(&reader, &field) && field.home &&
		    field.home->is_code && site__in_section(field.home, field.home_offset, &site))
			vec__push(arena, &table->addresses, site__address(site).value);
	}
}

void kernel_table__read(struct kernel_table *table, struct target *target,
			const struct kernel_table_kind *kind)
{
	if (target->file && target->kind == TARGET_MODULE)
		read_from_module(table, target, kind);
	else if (target->file && kind->start)
		read_from_vmlinux(table, target, kind);
}

static int compare_addresses(const void *a, const void *b)
{
	return COMPARE(*(const u64 *)a, *(const u64 *)b);
}

/* Newer kernels sort their largest table as they are built. */
static bool is_sorted(const struct kernel_table *table)
{
	for (size_t i = 1; i < table->addresses.count; i++) {
		if (table->addresses.items[i - 1] > table->addresses.items[i])
			return false;
	}
	return true;
}

bool kernel_table__first_from(struct kernel_table *table, struct image_addr address,
			      struct image_addr *found)
{
	size_t low = 0, high = table->addresses.count;

	found->value = ~0ULL;
	if (!table->searches && is_sorted(table))
		table->searches = SEARCHES_BEFORE_SORTING;
	if (table->searches < SEARCHES_BEFORE_SORTING) {
		/* The distance to a lower address wraps, and so is more than any other. */
		u64 distance = found->value - address.value;

		for (size_t i = 0; i < table->addresses.count; i++)
			distance = MIN(distance, table->addresses.items[i] - address.value);
		found->value = address.value + distance;
		if (++table->searches == SEARCHES_BEFORE_SORTING)
			vec__sort(&table->addresses, compare_addresses);
		return found->value != ~0ULL;
	}
	while (low < high) {
		size_t middle = low + (high - low) / 2;

		if (table->addresses.items[middle] < address.value)
			low = middle + 1;
		else
			high = middle;
	}
	if (low < table->addresses.count)
		found->value = table->addresses.items[low];
	return low < table->addresses.count;
}
