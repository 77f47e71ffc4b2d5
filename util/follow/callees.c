// SPDX-License-Identifier: GPL-2.0
#include "util/follow/callees.h"

#include "util/base/bytes.h"
#include "util/base/glob.h"
#include "util/code/reference.h"
#include "util/kernel/kcore.h"
#include "util/place/libraries.h"
#include "util/target/program.h"

/* In a file with no more functions, it is quicker to take all than to look for their addresses. */
#define FEW_FUNCTIONS 512

/* In bytes. Decoding more for the addresses that it takes would delay the start. */
#define MAX_SEARCHED_CODE (4 << 20)

static bool is_runtime(const struct target *target)
{
	const char *name = path_basename(target->name);

	return is_c_library(target) || starts_with(name, "libstdc++") ||
	       starts_with(name, "libc++") || starts_with(name, "libgcc_s");
}

static struct target *open_library(struct target *user, const char *name)
{
	struct arena *arena = user->context->arena;
	const char *beside = arena__printf(
		arena, "%.*s%s", (int)(path_basename(user->name) - user->name), user->name, name);
	struct target *library;

	if (error__ignore(targets__named_program(user->owner, name, &library)) &&
	    error__ignore(targets__program(user->owner, beside, &library)))
		return NULL;
	return library->arch == user->arch ? library : NULL;
}

/* The file itself comes first, and then the loader's order. */
static const struct target_list *libraries_of(struct followed_image *image)
{
	struct arena *arena = image->target->context->arena;
	struct strings needed = {};

	if (image->libraries.count)
		return &image->libraries;
	vec__push(arena, &image->libraries, image->target);
	read_dynamic_names(arena, image->target->file, DT_NEEDED, &needed);
	for (size_t i = 0; i < needed.count && i < MAX_LIBRARIES; i++) {
		struct target *library = open_library(image->target, needed.items[i]);

		if (library)
			vec__push(arena, &image->libraries, library);
	}
	return &image->libraries;
}

/* A retpoline and its kin are part of the call that goes through them. */
static bool is_plumbing(const struct target *target, const struct symbol *symbol)
{
	u64 changed;
	u8 pointer;
	enum call_idiom idiom =
		target->arch->operations->classify_call(symbol->name, &pointer, &changed);

	return idiom == CALL_BY_POINTER || idiom == CALL_RETURNS;
}

static void add_matches(struct followed_functions *functions, struct target *target,
			struct name_pattern pattern, struct function_list *found)
{
	struct symbol_list symbols = {};

	symbols__find(target->symbols, pattern, &symbols);
	vec_for_each(symbol, &symbols) {
		struct followed_function *function;

		if ((*symbol)->kind != SYMBOL_FUNCTION || is_plt((*symbol)->site) ||
		    symbol_name__piece((*symbol)->name) > PIECE_PART ||
		    is_plumbing(target, *symbol))
			continue;
		function = followed_functions__at(functions, target, (*symbol)->site);
		if (function)
			vec__push(target->context->arena, found, function);
	}
}

static void add_matches_in_modules(struct followed_functions *functions,
				   struct name_pattern pattern, struct function_list *found)
{
	struct strings modules = {};
	struct target *module;

	error__ignore(targets__modules_defining(functions->targets, pattern, &modules));
	vec_for_each(name, &modules) {
		if (!error__ignore(targets__module(functions->targets, *name, &module)))
			add_matches(functions, module, pattern, found);
	}
}

static struct followed_function *find_export(struct followed_functions *functions,
					     struct target *target, const char *name)
{
	const struct symbol *symbol = symbols__named(target->symbols, name);

	return symbol && symbol->kind == SYMBOL_FUNCTION && !is_plt(symbol->site) ?
		       followed_functions__at(functions, target, symbol->site) :
		       NULL;
}

struct followed_function *find_callee(struct followed_image *image, const struct body_line *call)
{
	struct followed_functions *functions = image->owner;
	struct followed_function *callee = NULL;
	const struct target_list *libraries;
	struct function_list found = {};
	struct target *kernel;

	if (call->callee_site.section) {
		callee = followed_functions__at(functions, image->target, call->callee_site);
		return callee && site__equal(callee->entry, call->callee_site) ? callee : NULL;
	}
	if (!call->callee)
		return NULL;
	if (image->target->kind != TARGET_PROGRAM) {
		if (!error__ignore(targets__kernel(functions->targets, &kernel)))
			callee = find_export(functions, kernel, call->callee);
		if (!callee)
			add_matches_in_modules(functions, literal_name(call->callee), &found);
		return found.count == 1 ? found.items[0] : callee;
	}
	libraries = libraries_of(image);
	vec_for_each(library, libraries) {
		if (!callee && (*library == image->target || !is_runtime(*library)))
			callee = find_export(functions, *library, call->callee);
	}
	return callee;
}

static void add_live_callee(struct followed_function *function, struct image_addr address)
{
	struct followed_functions *functions = function->image->owner;
	struct target *target = function->image->target;
	struct followed_function *callee;
	enum call_idiom idiom;
	struct site site;
	u64 changed;
	u8 pointer;

	if (!layout__code_at(&target->layout, address, &site) &&
	    !followed_functions__locate(functions, address.value, &target, &site))
		return;
	callee = followed_functions__at(functions, target, site);
	if (!callee || !site__equal(callee->entry, site))
		return;
	idiom = target->arch->operations->classify_call(callee->symbol->name, &pointer, &changed);
	if (idiom == CALL_BY_POINTER)
		function->calls_by_pointer = true;
	else if (symbol_name__piece(callee->symbol->name) <= PIECE_PART && idiom != CALL_RETURNS)
		vec__push(target->context->arena, &function->live_callees, callee);
}

/* Other probes may have patched the code, so it serves only to find functions by their entries. */
void read_live_callees(struct followed_function *function)
{
	struct target *target = function->image->target;
	u64 address = site__address(function->entry).value;
	size_t size = function->symbol ? function->symbol->size : 0;
	struct instructions code = {};
	ARENA(scratch);
	u8 *bytes;

	if (target->file || !target->has_addresses || !size || size > MAX_SEARCHED_CODE)
		return;
	bytes = arena__alloc(&scratch, size, 1);
	function->has_live_code =
		kcore__read(target->context, address, bytes, size) &&
		!error__ignore(decode_code(&scratch, target, function->entry,
					   (struct machine_code){ bytes, size, address }, size,
					   &code));
	vec_for_each(instruction, &code) {
		function->calls_by_pointer |=
			instruction->kind == INSTRUCTION_CALL && instruction->is_indirect;
		if (instruction->has_destination &&
		    instruction->destination.value - address >= size)
			add_live_callee(function, instruction->destination);
	}
}

static void add_function_at(struct followed_image *image, struct image_addr address,
			    struct function_list *found)
{
	struct target *target = image->target;
	struct followed_function *function;
	struct site site;

	if (!layout__code_at(&target->layout, address, &site) || is_plt(site))
		return;
	function = followed_functions__at(image->owner, target, site);
	if (function && site__equal(function->entry, site))
		vec__push(target->context->arena, found, function);
}

static void add_referenced(struct followed_image *image, const struct instructions *code,
			   struct function_list *found)
{
	struct references references = {};
	ARENA(scratch);

	find_references(&scratch, image->target, code, &references);
	vec_for_each(reference, &references)
		add_function_at(image, reference->address, found);
}

void find_callbacks(struct followed_function *function, struct function_list *found)
{
	struct instructions code = {};
	ARENA(scratch);

	vec_for_each(line, &function->body->lines)
		vec__push(&scratch, &code, line->instruction);
	add_referenced(function->image, &code, found);
}

static void add_computed_pointers(struct followed_image *image, const struct function_list *all,
				  struct function_list *found)
{
	u64 decoded = 0;

	vec_for_each(function, all) {
		const struct symbol *symbol = (*function)->symbol;
		struct instructions code = {};
		ARENA(scratch);

		if (!symbol)
			continue;
		decoded += symbol->size;
		if (decoded > MAX_SEARCHED_CODE)
			return;
		error__ignore(decode_instructions(&scratch, image->target, symbol->site,
						  symbol->size, &code));
		add_referenced(image, &code, found);
	}
}

/* A pointer in the data is either there, or the addend of a relocation. */
static void add_stored_pointers(struct followed_image *image, const struct section *section,
				struct function_list *found)
{
	struct target *target = image->target;
	const u8 *bytes = NULL;
	struct site site;
	size_t size;

	if (site__in_section(section, 0, &site))
		bytes = site__bytes(site, &target->layout, target->file, &size);
	for (size_t at = 0; bytes && at + sizeof(u64) <= size; at += sizeof(u64))
		add_function_at(image,
				(struct image_addr){ load_number(bytes + at, sizeof(u64), false) },
				found);
}

void find_pointed_at(struct followed_image *image, struct function_list *found)
{
	struct function_list all = {};

	vec_for_each(section, &image->target->layout.sections) {
		if (image->target->kind == TARGET_PROGRAM &&
		    (starts_with(section->name, ".data") || streq(section->name, ".rodata") ||
		     streq(section->name, ".rela.dyn")))
			add_stored_pointers(image, section, found);
	}
	add_matches(image->owner, image->target, (struct name_pattern){ "*", true }, &all);
	for (size_t i = 0; all.count <= FEW_FUNCTIONS && i < all.count; i++)
		vec__push(image->target->context->arena, found, all.items[i]);
	if (all.count > FEW_FUNCTIONS && image->target->kind == TARGET_PROGRAM)
		add_computed_pointers(image, &all, found);
}

void find_named_functions(struct followed_image *image, const char *glob,
			  struct function_list *found)
{
	struct name_pattern pattern = { glob, is_glob(glob) };
	const struct target_list *libraries;
	struct target *kernel;

	if (image->target->kind == TARGET_PROGRAM) {
		libraries = libraries_of(image);
		vec_for_each(library, libraries)
			add_matches(image->owner, *library, pattern, found);
		return;
	}
	if (!error__ignore(targets__kernel(image->owner->targets, &kernel)))
		add_matches(image->owner, kernel, pattern, found);
	add_matches_in_modules(image->owner, pattern, found);
}
