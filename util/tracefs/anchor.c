// SPDX-License-Identifier: GPL-2.0
/*
 * An "anchor" is the symbol from which the kernel is told to count a probe's offset. The kernel
 * knows symbols by name alone, and many names occur twice, so the anchor is chosen last, from the
 * site:
 *
 *	running vmlinux   _text+N
 *	offline vmlinux   vfs_read+N, if that name is unique
 *	module            nf_nat:SYMBOL+N, from the nearest unique symbol
 *
 * A program needs no symbol: its probes are given by path and file offset.
 */
#include "util/tracefs/anchor.h"

#include <errno.h>

#include "util/base/string.h"
#include "util/tracefs/link.h"

static struct error *anchor_in_program(const struct probe_place *place,
				       struct definition *definition)
{
	struct file_offset offset;

	if (!layout__file_offset(&place->target->layout, place->site, &offset))
		return error__new(ENOEXEC,
				  "%s is in no executable segment of %s. Is that a debug file?",
				  probe_place__describe(place), place->target->name);
	definition->kind = UPROBE;
	definition->offset = offset.value;
	return path_for_tracefs(place->target->context, place->target->name, &definition->path);
}

/* A symbol that the kernel's grammar can spell. */
static bool is_usable(const struct symbol *symbol)
{
	return symbol && is_symbol_word(symbol->name);
}

/* The place's own symbol, or else an alias of it, if the name is unique. */
static const struct symbol *unique_holder(const struct probe_place *place)
{
	struct symbols *symbols = place->target->symbols;
	struct symbol_list candidates = {};

	if (!place->symbol)
		return NULL;
	vec__push(place->target->context->arena, &candidates, place->symbol);
	symbols__aliases(symbols, place->symbol, &candidates);
	vec_for_each(candidate, &candidates) {
		if ((*candidate == place->symbol || (*candidate)->size) && is_usable(*candidate) &&
		    symbols__is_unique(symbols, *candidate))
			return *candidate;
	}
	return NULL;
}

static bool is_in_a_module_too(struct target *kernel, const struct symbol *symbol)
{
	const struct kallsyms *kallsyms;

	if (error__ignore(targets__kallsyms(kernel->owner, &kallsyms)))
		return true;
	vec_for_each(kallsym, kallsyms) {
		if (kallsym->module && streq(kallsym->name, symbol->name))
			return true;
	}
	return false;
}

/* kallsyms does not say where a local entry is, but the kernel finds it for "function+0". */
static bool leaves_entry_to_kernel(const struct probe_place *place)
{
	return !place->target->file && place->kind == PLACE_ENTRY &&
	       place->target->arch->usual_entry_offset;
}

bool has_unknown_entry(const struct probe_place *place)
{
	const struct symbol *own;

	if (!leaves_entry_to_kernel(place))
		return false;
	own = unique_holder(place);
	return !own ||
	       (place->target->kind == TARGET_KERNEL && is_in_a_module_too(place->target, own));
}

/* NULL if the site cannot be counted from there. */
static const struct symbol *kernel_start(const struct probe_place *place)
{
	struct target *kernel = place->target;
	const struct symbol *start = symbols__named(kernel->symbols, kernel->arch->kernel_anchor) ?:
					     symbols__named(kernel->symbols, "_stext");

	return kernel->has_addresses && start && site__compare(start->site, place->site) <= 0 ?
		       start :
		       NULL;
}

void anchor_at_kernel_start(const struct probe_place *place, struct definition *definition)
{
	const struct target *target = place->target;
	const struct symbol *start =
		target->kind == TARGET_KERNEL && !target->is_running ? kernel_start(place) : NULL;

	if (!start)
		return;
	definition->symbol = start->name;
	definition->offset = site__address(place->site).value - site__address(start->site).value;
}

static const struct symbol *choose_in_vmlinux(const struct probe_place *place)
{
	const struct symbol *start = kernel_start(place), *own = unique_holder(place);
	struct target *kernel = place->target;

	if (!kernel->is_running ||
	    (leaves_entry_to_kernel(place) && own && !is_in_a_module_too(kernel, own)))
		return own ?: start;
	return start ?: own;
}

static const struct symbol *choose_in_module(const struct probe_place *place)
{
	const struct symbol *symbol = unique_holder(place);

	if (!symbol && place->target->has_addresses)
		symbol = symbols__unique_before(place->target->symbols, place->site);
	return is_usable(symbol) ? symbol : NULL;
}

struct error *anchor_place(const struct probe_place *place, struct definition *definition)
{
	struct target *target = place->target;
	const struct symbol *anchor;

	if (target->kind == TARGET_PROGRAM)
		return anchor_in_program(place, definition);
	anchor = target->kind == TARGET_MODULE ? choose_in_module(place) : choose_in_vmlinux(place);
	if (!anchor)
		return error__new(
			ENOTUNIQ, "The kernel cannot be told which %s in %s is meant: %s.",
			probe_place__describe(place), target->name,
			target->has_addresses ?
				"no symbol at or before it has a unique name" :
				"the name is not unique, and kernel.kptr_restrict hides addresses");
	definition->kind = KPROBE;
	definition->module = target->kind == TARGET_MODULE ? target->name : NULL;
	definition->symbol = anchor->name;
	definition->offset = site__address(place->site).value - site__address(anchor->site).value;
	if (leaves_entry_to_kernel(place) && anchor->kind == SYMBOL_FUNCTION &&
	    site__equal(anchor->site, place->symbol->site))
		definition->offset = 0;
	return NULL;
}

static bool resolve_symbol(struct target *target, const struct definition *definition,
			   struct site *site)
{
	const struct symbol *anchor =
		definition->symbol ? symbols__named(target->symbols, definition->symbol) : NULL;

	if (!anchor)
		return false;
	if (!definition->offset) {
		*site = symbols__entry(target->symbols, anchor);
		return true;
	}
	/* The sections of a module are loaded apart; those of vmlinux keep their distances. */
	if (target->layout.is_relocatable)
		return site__advance(anchor->site, definition->offset, site);
	return layout__code_at(
		&target->layout,
		(struct image_addr){ site__address(anchor->site).value + definition->offset },
		site);
}

struct error *resolve_anchor(struct target *target, const struct definition *definition,
			     struct site *site)
{
	STRBUF(place);

	if (definition->kind == UPROBE ?
		    layout__code_at_file_offset(&target->layout,
						(struct file_offset){ definition->offset }, site) :
		    resolve_symbol(target, definition, site))
		return NULL;
	definition__format_place(definition, &place);
	return error__new(ENOENT, "%s is not in the code of %s.", strbuf__str(&place),
			  target->name);
}
