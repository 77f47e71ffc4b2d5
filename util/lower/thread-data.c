// SPDX-License-Identifier: GPL-2.0
/*
 * A thread-local variable is found as the image's own code finds it. An executable's are at a fixed
 * distance from the thread pointer. For a library's, the loader has left one of these in a slot:
 *
 *	an offset	from the thread pointer
 *	a number	under which the thread's vector has the library's block, once that is made
 *	a descriptor	which stands for either
 */
#include "util/lower/thread-data.h"

#include <limits.h>

#include "arch/storage.h"
#include "util/base/string.h"
#include "util/elf/loader.h"
#include "util/lower/program-data.h"
#include "util/lower/thread-pointer.h"
#include "util/target/program.h"

#define C_LIBRARY "libc.so.6"

/* No pointer is lower than this, so a descriptor that has less holds an offset. */
#define LOWEST_POINTER 0x400000

/* The note's header and its owner come before the build ID. */
#define BUILD_ID_OFFSET 16

/* A file as the process has it. */
struct loaded_image {
	const struct lowering *lowering;
	struct expr_pool *pool;
	struct target *target;
	const struct expr *base;
	struct loader_slots slots;
};

static bool is_thread_slot(const struct arch *arch, unsigned int type)
{
	const struct thread_storage *storage = arch->thread_storage;

	return type && (type == storage->offset_type || type == storage->module_type ||
			type == storage->descriptor_type);
}

static bool is_worth_reading(const struct arch *arch, unsigned int type)
{
	return is_thread_slot(arch, type) || (type && type == arch->thread_storage->second_type);
}

static struct loaded_image open_image(const struct lowering *lowering, struct arena *arena,
				      struct target *target, const struct expr *base)
{
	struct loaded_image image = { lowering, lowering->pool, target, base };

	read_loader_slots(arena, target->file, &target->layout, is_worth_reading, &image.slots);
	return image;
}

static const struct expr *word_at(const struct loaded_image *image, const struct expr *address,
				  s64 offset)
{
	struct expr_pool *pool = image->pool;

	return expr__load(pool, lower_word(image->lowering, expr__add(pool, address, offset)),
			  pool->arch->pointer_size);
}

static const struct expr *sum(const struct loaded_image *image, const struct expr *left,
			      const struct expr *right)
{
	return expr__binary(image->pool, EXPR_ADD, left, right, false);
}

static const struct expr *lacking(const struct loaded_image *image)
{
	return expr__absent(image->pool, ABSENT_THREAD_LOCAL, NULL);
}

static bool uses_glibc(const struct target *target)
{
	Elf_Data *names = elf_file__section_data(target->file, ".dynstr");

	return names && memmem(names->d_buf, names->d_size, "GLIBC_2", strlen("GLIBC_2"));
}

static const struct expr *vector_of(const struct loaded_image *image)
{
	return word_at(image, thread_pointer(image->lowering),
		       image->pool->arch->thread_storage->vector);
}

/* glibc's vector has two words for each library, and its length before the first. */
static const struct expr *block_of(const struct loaded_image *image, const struct expr *number)
{
	struct expr_pool *pool = image->pool;
	s64 word = pool->arch->pointer_size;
	const struct expr *vector = vector_of(image), *block, *is_listed, *is_made;

	if (!uses_glibc(image->target))
		return lacking(image);
	block = word_at(
		image,
		sum(image, vector, expr__with_constant(pool, EXPR_MULTIPLY, number, 2 * word)), 0);
	is_listed =
		expr__binary(pool, EXPR_AT_MOST, number, word_at(image, vector, -2 * word), false);
	/* It is 0 or -1 until the thread first uses the library's variables. */
	is_made = expr__with_constant(pool, EXPR_GREATER,
				      lower_word(image->lowering, expr__add(pool, block, 1)), 1);
	return expr__provided(pool, is_listed,
			      expr__provided(pool, is_made, block, ABSENT_NO_THREAD_BLOCK),
			      ABSENT_NO_THREAD_BLOCK);
}

/* Its second word is the offset, or points at a number, an offset and the vector's least age. */
static const struct expr *by_descriptor(const struct loaded_image *image, u64 slot)
{
	struct expr_pool *pool = image->pool;
	s64 word = pool->arch->pointer_size;
	const struct expr *argument = word_at(image, image->base, (s64)slot + word);
	const struct expr *is_offset =
		expr__binary(pool, EXPR_LESS, argument, expr__constant(pool, LOWEST_POINTER), true);
	const struct expr *is_current =
		expr__binary(pool, EXPR_AT_MOST, word_at(image, argument, 2 * word),
			     word_at(image, vector_of(image), 0), false);
	const struct expr *in_block = sum(image, block_of(image, word_at(image, argument, 0)),
					  word_at(image, argument, word));

	return expr__select(pool, is_offset, sum(image, thread_pointer(image->lowering), argument),
			    expr__provided(pool, is_current, in_block, ABSENT_NO_THREAD_BLOCK));
}

/* By how much the word after @slot exceeds what by_slot() is to give, if the number is 0. */
static s64 excess_of_second(const struct loaded_image *image, const struct loader_slot *slot)
{
	const struct arch *arch = image->pool->arch;

	vec_for_each(second, &image->slots) {
		if (second->address == slot->address + arch->pointer_size)
			return second->addend;
	}
	return arch->thread_storage->block_bias;
}

static const struct expr *by_number(const struct loaded_image *image,
				    const struct loader_slot *slot)
{
	struct expr_pool *pool = image->pool;
	const struct thread_storage *storage = pool->arch->thread_storage;
	const struct expr *number = word_at(image, image->base, (s64)slot->address);
	const struct expr *second =
		word_at(image, image->base, (s64)slot->address + pool->arch->pointer_size);
	const struct expr *listed = block_of(image, number), *fixed;

	if (*slot->name)
		listed = expr__add(pool, sum(image, listed, second), storage->block_bias);
	if (!storage->second_type)
		return listed;
	fixed = expr__add(pool, sum(image, thread_pointer(image->lowering), second),
			  -excess_of_second(image, slot));
	return expr__select(pool, number, listed, fixed);
}

/* Where the symbol of @slot is or, if it has none, the start of the image's block. */
static const struct expr *by_slot(const struct loaded_image *image, const struct loader_slot *slot)
{
	const struct thread_storage *storage = image->pool->arch->thread_storage;
	const struct expr *word = word_at(image, image->base, (s64)slot->address);
	struct expr_pool *pool = image->pool;

	if (slot->type == storage->offset_type)
		return expr__add(pool, sum(image, thread_pointer(image->lowering), word),
				 -slot->addend);
	if (slot->type == storage->descriptor_type)
		return expr__add(pool, by_descriptor(image, slot->address), -slot->addend);
	return by_number(image, slot);
}

static const struct expr *in_executable(const struct loaded_image *image, u64 offset)
{
	const struct thread_storage *storage = image->pool->arch->thread_storage;
	GElf_Phdr segment;
	u64 mask, start;

	if (!find_segment(image->target->file, PT_TLS, &segment))
		return lacking(image);
	mask = segment.p_align ? segment.p_align - 1 : 0;
	if (storage->is_below)
		start = -(segment.p_memsz + (-(segment.p_vaddr + segment.p_memsz) & mask));
	else
		start = storage->first_block + ((segment.p_vaddr - storage->first_block) & mask);
	return expr__add(image->pool, thread_pointer(image->lowering),
			 start - storage->bias + offset);
}

/*
 * The variable's own slot heeds another file's definition of it. One without a symbol surely leads
 * to this library, and that of another variable does unless that one is overridden.
 */
static const struct expr *in_image(const struct loaded_image *image, u64 offset)
{
	const struct loader_slot *best = NULL;

	if (is_executable(image->target->file))
		return in_executable(image, offset);
	vec_for_each(slot, &image->slots) {
		if (!is_thread_slot(image->pool->arch, slot->type) ||
		    (*slot->name && !slot->symbol.st_shndx))
			continue;
		if (*slot->name && offset - slot->symbol.st_value < slot->symbol.st_size) {
			best = slot;
			break;
		}
		if (!best || (*best->name && !*slot->name))
			best = slot;
	}
	if (!best)
		return lacking(image);
	return expr__add(image->pool, by_slot(image, best), offset - best->symbol.st_value);
}

const struct expr *thread_data_address(const struct lowering *lowering, u64 offset)
{
	struct loaded_image image;
	ARENA(scratch);

	if (!lowering->pool->arch->thread_storage)
		return lowering__absent(lowering, ABSENT_THREAD_LOCAL);
	image = open_image(lowering, &scratch, lowering->place->target,
			   loaded_address(lowering, 0));
	return in_image(&image, offset);
}

/* Whether the process has the very @library at @base, and no other build of it. */
static const struct expr *has_build_id(const struct loaded_image *image, struct target *library,
				       const struct expr *base)
{
	GElf_Shdr header;
	Elf_Scn *section = elf_file__section(library->file, ".note.gnu.build-id", &header);
	Elf_Data *note = section ? elf_rawdata(section, NULL) : NULL;
	struct expr_pool *pool = image->pool;
	u64 id;

	if (!note || !note->d_buf || note->d_size < BUILD_ID_OFFSET + sizeof(id))
		return lacking(image);
	memcpy(&id, (const u8 *)note->d_buf + BUILD_ID_OFFSET, sizeof(id));
	base = lower_word(image->lowering, expr__add(pool, base, header.sh_addr + BUILD_ID_OFFSET));
	return expr__with_constant(pool, EXPR_EQUAL, expr__load(pool, base, sizeof(id)), id);
}

/* Every program has called the first by now, and a library's slot for the second is never lazy. */
static const struct expr *find_libc(const struct loaded_image *image, struct target *libc)
{
	vec_for_each(slot, &image->slots) {
		const struct symbol *function;
		const struct expr *base;

		if (!streq(slot->name, is_executable(image->target->file) ? "__libc_start_main" :
									    "__cxa_finalize"))
			continue;
		function = symbols__named(libc->symbols, slot->name);
		if (!function)
			break;
		base = expr__add(image->pool, word_at(image, image->base, (s64)slot->address),
				 -site__address(function->site).value);
		return expr__provided(image->pool, has_build_id(image, libc, base), base,
				      ABSENT_OTHER_LIBC);
	}
	return lacking(image);
}

/* NULL unless it is one for the architecture of @user. */
static struct target *open_library(struct target *user, const char *name)
{
	struct targets *targets = user->owner;
	bool stayed_local = targets->stays_local;
	struct target *library = NULL;

	targets->stays_local = true;
	error__ignore(targets__named_program(targets, name, &library));
	targets->stays_local = stayed_local;
	return library && library->arch == user->arch ? library : NULL;
}

/* That of a 32-bit program lies beside its loader. */
static struct target *open_libc(struct target *user)
{
	Elf_Data *loader = elf_file__section_data(user->file, ".interp");
	struct target *libc = open_library(user, C_LIBRARY);
	struct arena *arena = user->context->arena;
	char path[PATH_MAX];

	if (libc || !loader ||
	    !realpath(arena__strndup(arena, loader->d_buf, loader->d_size), path))
		return libc;
	return open_library(user, arena__printf(arena, "%.*s" C_LIBRARY,
						(int)(path_basename(path) - path), path));
}

static const struct expr *in_libc(const struct loaded_image *user, const char *name)
{
	struct target *libc = uses_glibc(user->target) ? open_libc(user->target) : NULL;
	struct loaded_image image;
	GElf_Sym symbol;
	ARENA(scratch);

	if (!libc || !find_thread_local_symbol(libc->file, name, &symbol))
		return lacking(user);
	image = open_image(user->lowering, &scratch, libc, find_libc(user, libc));
	return in_image(&image, symbol.st_value);
}

const struct expr *thread_symbol_address(const struct lowering *lowering, const char *name)
{
	struct target *target = lowering->place->target;
	struct loaded_image image;
	GElf_Sym symbol;
	bool has_symbol = find_thread_local_symbol(target->file, name, &symbol);
	ARENA(scratch);

	if (!has_symbol && !streq(name, "errno") && !streq(name, "__h_errno"))
		return NULL;
	if (!target->arch->thread_storage)
		return lowering__absent(lowering, ABSENT_THREAD_LOCAL);
	image = open_image(lowering, &scratch, target, loaded_address(lowering, 0));
	if (!has_symbol)
		return in_libc(&image, name);
	if (symbol.st_shndx)
		return in_image(&image, symbol.st_value);
	vec_for_each(slot, &image.slots) {
		if (is_thread_slot(target->arch, slot->type) && streq(slot->name, name))
			return by_slot(&image, slot);
	}
	return lacking(&image);
}
