// SPDX-License-Identifier: GPL-2.0
/*
 * A probe outlives a reload of its module, which then has its data elsewhere. The hit shows where
 * the code is now, and that leads to the data in the first of these ways that is open:
 *
 *	1. an instruction holds the address, which the kernel has relocated;
 *	2. the kernel loads a module in one piece, so the data has moved as the code has;
 *	3. nothing has moved.
 */
#include "util/lower/module-data.h"

#include "arch/storage.h"
#include "util/base/string.h"
#include "util/code/relocation.h"
#include "util/kernel/kernel.h"
#include "util/lower/member-offset.h"

/* A kprobe reports an address from 4 bytes below its place to 9 above. */
#define CODE_ALIGNMENT 16
#define MOST_BELOW 6

#define THIS_MODULE ".gnu.linkonce.this_module"
#define PER_CPU_SECTION ".data..percpu"
#define FIRST_IN_PIECES "6.4"

static bool find_now(const struct target *module, const char *section, u64 *address)
{
	struct runtime_addr start = {};
	bool is_found = module->is_running &&
			kernel__section_address(module->context, module->name, section, &start);

	*address = start.value;
	return is_found;
}

/* How far the code is from where it is now; NULL if that is hidden. */
static const struct expr *code_slide(const struct lowering *lowering)
{
	const struct probe_place *place = lowering->place;
	u64 start;

	if (!place->target->file)
		return place->target->has_addresses ?
			       slide_from(lowering, site__address(place->site).value) :
			       NULL;
	if (!find_now(place->target, place->site.section->name, &start))
		return NULL;
	return slide_from(lowering, start + place->site.offset);
}

/* Its struct module, which lies among its variables, still has the name where it was. */
static const struct expr *has_data_stayed(const struct lowering *lowering)
{
	const struct target *module = lowering->place->target;
	struct expr_pool *pool = lowering->pool;
	u64 start, name = 0;

	if (!find_now(module, THIS_MODULE, &start))
		return lowering__absent(lowering, ABSENT_HIDDEN_ADDRESS);
	memcpy(&name, module->name, strnlen(module->name, sizeof(name)));
	/* The name follows the state and two links. */
	start += 3 * sizeof(u64);
	return expr__with_constant(pool, EXPR_EQUAL,
				   expr__load(pool, expr__constant(pool, start), sizeof(name)),
				   name);
}

const struct expr *while_module_stays(const struct lowering *lowering, u64 address)
{
	const struct expr *slide = code_slide(lowering), *same;
	struct expr_pool *pool = lowering->pool;

	if (!slide)
		return lowering__absent(lowering, ABSENT_HIDDEN_ADDRESS);
	same = expr__provided(pool, has_data_stayed(lowering), expr__constant(pool, address),
			      ABSENT_MODULE_MOVED);
	return expr__provided(pool, expr__with_constant(pool, EXPR_EQUAL, slide, 0), same,
			      ABSENT_MODULE_MOVED);
}

static const struct expr *by_present_address(const struct lowering *lowering, const char *section,
					     u64 offset)
{
	struct target *module = lowering->place->target;
	const struct expr *slide = code_slide(lowering);
	u64 start;

	if (!find_now(module, section, &start))
		return lowering__absent(lowering, ABSENT_HIDDEN_ADDRESS);
	if (slide && kernel__is_before(module->context, FIRST_IN_PIECES))
		return expr__add(lowering->pool, slide, start + offset);
	return while_module_stays(lowering, start + offset);
}

/* The per-CPU section is loaded apart, and its struct module says where. */
static const struct expr *in_per_cpu_section(const struct lowering *lowering, u64 offset)
{
	struct expr_pool *pool = lowering->pool;
	u64 member;

	if (!find_member_offset(lowering->place->target, "module", "percpu", &member))
		return lowering__absent(lowering, ABSENT_HIDDEN_ADDRESS);
	return expr__add(
		pool,
		expr__load(pool, by_present_address(lowering, THIS_MODULE, member), sizeof(u64)),
		offset);
}

/* A field of an instruction that leads @addend bytes into a section. */
struct data_reference {
	u64 offset;
	s64 addend;
	bool is_relative;
};

/* The first and the last in the section of the place. */
static size_t find_references(const struct probe_place *place, const struct section *data,
			      struct data_reference found[2])
{
	const struct data_references *types = place->target->arch->data_references;
	struct module_relocation relocation;
	struct relocation_reader reader;
	size_t count = 0;
	ARENA(scratch);

	reader = relocation_reader__open(&scratch, place->target, place->site.section->name);
	while (types && relocation_reader__next(&reader, &relocation)) {
		bool is_relative = relocation.type == types->relative_type;

		if ((!is_relative && relocation.type != types->absolute_type) ||
		    !relocation_reader__resolve(&reader, &relocation) || relocation.home != data ||
		    relocation.offset < sizeof(u16))
			continue;
		found[count > 0] =
			(struct data_reference){ relocation.offset, (s64)relocation.home_offset,
						 is_relative };
		count += count < 2;
	}
	return count;
}

/* Where the section of the place starts; NULL if that is too loosely aligned to tell. */
static const struct expr *start_of_code(const struct lowering *lowering)
{
	const struct probe_place *place = lowering->place;
	struct expr_pool *pool = lowering->pool;
	GElf_Shdr header;

	if (!elf_file__section(place->target->file, place->site.section->name, &header) ||
	    header.sh_addralign < CODE_ALIGNMENT)
		return NULL;
	return expr__with_constant(
		pool, EXPR_AND,
		expr__add(pool, kprobe_address(lowering), MOST_BELOW - place->site.offset),
		-(u64)CODE_ALIGNMENT);
}

/* A patch of the instruction, such as a kprobe's jump, also changes the bytes before the field. */
static const struct expr *by_reference(const struct lowering *lowering, struct site site,
				       const struct data_reference *reference,
				       const struct expr *otherwise)
{
	const struct expr *code = start_of_code(lowering), *field, *address, *is_intact;
	const struct target *module = lowering->place->target;
	struct expr_pool *pool = lowering->pool;
	const u8 *bytes = NULL;
	struct site before;
	size_t size = 0;
	u16 opcode;

	if (site__in_section(lowering->place->site.section, reference->offset - sizeof(opcode),
			     &before))
		bytes = site__bytes(before, &module->layout, module->file, &size);
	if (!code || !bytes || size < sizeof(opcode))
		return otherwise;
	memcpy(&opcode, bytes, sizeof(opcode));
	field = expr__add(pool, code, reference->offset);
	is_intact = expr__with_constant(
		pool, EXPR_EQUAL,
		expr__load(pool, expr__add(pool, field, -sizeof(opcode)), sizeof(opcode)), opcode);
	address = expr__bits(pool, expr__load(pool, field, sizeof(s32)), 0, 32, true);
	if (reference->is_relative)
		address = expr__binary(pool, EXPR_ADD, address, field, false);
	address = expr__add(pool, address, site.offset - reference->addend);
	return expr__select(pool, is_intact, address, otherwise);
}

const struct expr *module_data_address(const struct lowering *lowering, struct site site)
{
	const struct expr *address =
		streq(site.section->name, PER_CPU_SECTION) ?
			in_per_cpu_section(lowering, site.offset) :
			by_present_address(lowering, site.section->name, site.offset);
	struct data_reference references[2];

	for (size_t i = find_references(lowering->place, site.section, references); i--;)
		address = by_reference(lowering, site, &references[i], address);
	return address;
}
