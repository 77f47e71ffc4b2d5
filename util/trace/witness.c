// SPDX-License-Identifier: GPL-2.0
/*
 * Detects failed reads, so that --trace can print "(fault)". The kernel reports a failed read only
 * for a string, by a length of 0. So a number behind a pointer gets hidden arguments, "witnesses",
 * that read the same memory in a way whose failure shows. In a kprobe:
 *
 *	id=+8(%di):s32            the value, which is garbage if %di is null
 *	perf__0=+8(%di):symstr    its witness, which is then empty
 *
 * A plain string at the value's address could be pages long and overflow the record, so each
 * witness is chosen to stay short:
 *
 *	uprobe  If the last read of a chain fails, it gives zeros. So a word that is not zero
 *	        was read, and each pointer on the way must be such a word. A value that really
 *	        is zero needs a string as well.
 *	kprobe  The word as a symstr, which the kernel writes only if it could read it. Kernels
 *	        without that type get the string at the value's top byte, which is mostly zero.
 *
 * Except for symstr, unusual data can still make a witness long. Where the value is likely to be
 * text, or a long string would harm the kernel, perf only checks that the pointers look like
 * addresses. So it does on a kernel that stops at a zero, where neither short witness works.
 *
 * All strings of a record share a fixed amount of room, which one long string can use up. So the
 * witnesses come before the user's strings, and a last hidden string shows whether any room was
 * left.
 */
#include "util/trace/witness.h"

#include <errno.h>

#include "util/base/string.h"
#include "util/kernel/features.h"
#include "util/kernel/kernel.h"
#include "util/stream/long-strings.h"
#include "util/syntax/facts.h"
#include "util/trace/read-check.h"
#include "util/tracefs/limits.h"
#include "util/tracefs/trial.h"

/*
 * In a uprobe, the string at the address -ECOMM is the task's name. So "-70(WORD):string" can be
 * read if WORD is zero, and is short.
 */
#define TO_TASK_NAME (-70)

/* "+OFFSET(INNER)" */
struct load {
	s64 offset;
	const char *user; /* "u" or "" */
	const char *inner;
};

enum witness_kind {
	WITNESS_POINTER,
	WITNESS_WORD,
	WITNESS_ZEROS,
	WITNESS_SYMBOL,
	WITNESS_STRING,
	WITNESS_USER_STRING,
};

struct witness {
	const char *type;
	struct strings fetches; /* one for each site */
};

/* Indexed by enum probe_kind. Found once and only when needed, since it may read kallsyms. */
struct kernel_facts {
	struct context *context;
	bool is_known[2], survives_long_strings[2];
};

/* All the sites of an event need the same arguments, wherever each of them has its values. */
struct witnessed_event {
	struct arena *arena;
	struct kernel_facts *kernel;
	VEC(struct probe *) sites;
	const struct arch *arch;
	bool is_user, has_symstr;
	bool is_thrifty; /* all values behind one pointer share their witnesses */
	size_t position; /* of the first witness among the arguments */
	VEC(struct witness) witnesses;
	struct strmap first_loads;
};

static bool parse_load(struct arena *arena, const char *fetch, struct load *load)
{
	const char *inner = fetch && strchr("+-", *fetch) ? strchr(fetch, '(') : NULL;

	if (!inner)
		return false;
	load->user = fetch[1] == 'u' ? "u" : "";
	load->offset = strtoll(fetch + 1 + strlen(load->user), NULL, 0) * (*fetch == '-' ? -1 : 1);
	load->inner = arena__strndup(arena, inner + 1, strlen(inner) - 2);
	return true;
}

/* The stack is always mapped, and so are the statics, which are read relative to the code. */
static bool may_fault(const struct arch *arch, const struct load *load)
{
	const char *name = skip_prefix(load->inner, "%");

	return !streq(load->inner, "$stack") && !streq_or_null(name, "ip") &&
	       !streq_or_null(name, "pc") && !streq_or_null(name, "nip") &&
	       !streq_or_null(name, arch->registers[arch->stack_pointer]);
}

static const char *format_load(struct arena *arena, const struct load *load, s64 further)
{
	s64 offset = load->offset + further;

	return arena__printf(arena, "%c%s%lld(%s)", offset < 0 ? '-' : '+', load->user,
			     offset < 0 ? -offset : offset, load->inner);
}

static const char *witness_fetch(const struct witnessed_event *event, enum witness_kind kind,
				 const struct load *load, s64 further)
{
	/* Operands that always succeed, for a site at which the value cannot fault. */
	static const char *const always[] = {
		[WITNESS_POINTER] = "$stack", [WITNESS_WORD] = "$stack",
		[WITNESS_ZEROS] = "$comm",    [WITNESS_SYMBOL] = "+0($stack)",
		[WITNESS_STRING] = "$comm",   [WITNESS_USER_STRING] = "+0($stack)"
	};
	struct load plain;

	if (!load->inner)
		return always[kind];
	if (kind == WITNESS_POINTER)
		return load->inner;
	if (kind == WITNESS_ZEROS)
		return arena__printf(event->arena, "%d(%s)", TO_TASK_NAME,
				     format_load(event->arena, load, further));
	/* symstr takes no 'u'. The kernel tells user memory by its address. */
	plain = (struct load){ load->offset, "", load->inner };
	return format_load(event->arena, kind == WITNESS_SYMBOL ? &plain : load, further);
}

/* Returns the witness's index among the arguments. @loads has one for each site. */
static size_t add_witness(struct witnessed_event *event, enum witness_kind kind,
			  const struct load *loads, s64 further)
{
	static const char *const types[] = { [WITNESS_ZEROS] = "string",
					     [WITNESS_SYMBOL] = "symstr",
					     [WITNESS_STRING] = "string",
					     [WITNESS_USER_STRING] = "ustring" };
	struct witness witness = { types[kind] };
	struct arena *arena = event->arena;
	const char *key;
	size_t index = 0;

	for (size_t i = 0; i < event->sites.count; i++)
		vec__push(arena, &witness.fetches, witness_fetch(event, kind, &loads[i], further));
	key = strings__join(arena, &witness.fetches, " ");
	vec_for_each(other, &event->witnesses) {
		if (streq_or_null(other->type, witness.type) &&
		    streq(strings__join(arena, &other->fetches, " "), key))
			break;
		index++;
	}
	if (index == event->witnesses.count)
		vec__push(arena, &event->witnesses, witness);
	return event->position + index;
}

static void require(struct arena *arena, const struct read_check **checks, struct read_check check)
{
	struct read_check *copy = arena__new(arena, struct read_check);

	*copy = check;
	copy->next = *checks;
	*checks = copy;
}

/*
 * Adds a check of each pointer on the way to @loads. In a program the first needs none: if it is
 * bad, the next read fails.
 */
static void require_pointers(struct witnessed_event *event, const struct load *loads,
			     const struct read_check **checks)
{
	struct load *inner = arena__alloc(event->arena, event->sites.count, sizeof(*inner));
	bool goes_on = false;

	for (size_t i = 0; i < event->sites.count; i++)
		goes_on |= parse_load(event->arena, loads[i].inner, &inner[i]);
	if (goes_on || !event->is_user)
		require(event->arena, checks,
			(struct read_check){
				{ add_witness(event, WITNESS_POINTER, loads, 0), NO_WITNESS },
				.is_pointer = true });
	if (goes_on)
		require_pointers(event, inner, checks);
}

/* The bytes that an argument reads. */
struct witnessed_extent {
	s64 element, total;
	bool is_pointer, may_be_text;
};

static bool may_be_text(const struct argument_facts *facts, s64 element)
{
	if (!facts || facts->kind == SOURCE_UNKNOWN)
		return true;
	return element == 1 && (strchr(facts->type_name ?: "", '[') || *facts->expression == '*' ||
				ends_with(facts->expression, "]"));
}

static struct witnessed_extent extent_of(const struct definition_argument *argument,
					 unsigned int word)
{
	const char *type = argument->type ?: "", *bracket = strchr(type, '[');
	const char *bits = *type == 'b' ? strchr(type, '/') : type;
	s64 element = streq(type, "char") || starts_with(type, "char[") ? 1 : 0;

	if (!element)
		element = (bits && *bits ? strtoll(bits + 1, NULL, 10) / 8 : 0) ?: word;
	return (struct witnessed_extent){ element,
					  element * (bracket ? strtoll(bracket + 1, NULL, 0) : 1),
					  element == 8 && argument->facts &&
						  argument->facts->kind == SOURCE_POINTER,
					  may_be_text(argument->facts, element) };
}

static bool may_read_strings(const struct witnessed_event *event)
{
	enum probe_kind kind = event->is_user ? UPROBE : KPROBE;
	struct kernel_facts *kernel = event->kernel;

	if (!kernel->is_known[kind])
		kernel->survives_long_strings[kind] = survives_long_strings(kernel->context, kind);
	kernel->is_known[kind] = true;
	return kernel->survives_long_strings[kind];
}

/* The trial adds a probe, which a rehearsal must not. */
static bool follows_zero(struct context *context)
{
	return context->is_rehearsal || is_seen_to_follow_zero(context);
}

/* Whether a string can witness the read, with no harm to the kernel. */
static bool has_string_witness(const struct witnessed_event *event, struct witnessed_extent extent)
{
	if (event->is_user)
		return may_read_strings(event) && follows_zero(event->kernel->context);
	if (event->has_symstr)
		return follows_zero(event->kernel->context);
	return !extent.may_be_text && may_read_strings(event);
}

static void require_element(struct witnessed_event *event, const struct load *loads, s64 start,
			    struct witnessed_extent extent, const struct read_check **checks)
{
	s64 top = start + (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? 0 : extent.element - 1);
	s64 word_before = start + extent.element - event->arch->pointer_size;
	size_t one, other = NO_WITNESS;

	if (event->is_user && !has_string_witness(event, extent)) {
		one = add_witness(event, WITNESS_POINTER, loads, 0);
		other = add_witness(event, WITNESS_WORD, loads, start);
		require(event->arena, checks,
			(struct read_check){ { one, other },
					     .is_pointer = true,
					     .is_low = !event->arch->tags_pointers });
		return;
	}
	if (event->is_user) {
		one = add_witness(event, WITNESS_WORD, loads, start);
		other = extent.is_pointer ? add_witness(event, WITNESS_STRING, loads, top) :
					    add_witness(event, WITNESS_ZEROS, loads, start);
	} else if (event->has_symstr) {
		/* One of the two words lies in the same page as a narrower value. */
		one = add_witness(event, WITNESS_SYMBOL, loads, start);
		if (!event->is_thrifty)
			other = add_witness(event, WITNESS_SYMBOL, loads, word_before);
	} else {
		/* Unlike a number, a string is read from only one of the two address spaces. */
		one = add_witness(event, WITNESS_STRING, loads, top);
		other = add_witness(event, WITNESS_USER_STRING, loads, top);
	}
	require(event->arena, checks, (struct read_check){ { one, other } });
}

static const struct read_check *witness_number(struct witnessed_event *event, size_t index)
{
	const struct definition_argument *argument =
		&event->sites.items[0]->definition.arguments.items[index];
	struct witnessed_extent extent = extent_of(argument, event->arch->pointer_size);
	struct load *loads = arena__alloc(event->arena, event->sites.count, sizeof(*loads));
	const struct read_check *checks = NULL;
	struct strings pointers = {};
	bool has_only_pointers;
	const char *key;

	for (size_t i = 0; i < event->sites.count; i++) {
		const char *fetch = event->sites.items[i]->definition.arguments.items[index].fetch;

		if (parse_load(event->arena, fetch, &loads[i]) && may_fault(event->arch, &loads[i]))
			vec__push(event->arena, &pointers,
				  arena__printf(event->arena, "%zu%s", i, loads[i].inner));
		else
			loads[i].inner = NULL;
	}
	if (!pointers.count)
		return NULL;
	key = strings__join(event->arena, &pointers, " ");
	if (event->is_thrifty && strmap__get(&event->first_loads, key))
		return strmap__get(&event->first_loads, key);
	has_only_pointers = !event->is_user && !has_string_witness(event, extent);
	if (event->is_user || has_only_pointers)
		require_pointers(event, loads, &checks);
	if (has_only_pointers)
		return checks;
	require_element(event, loads, 0, extent, &checks);
	if (extent.total > extent.element)
		require_element(event, loads, extent.total - extent.element, extent, &checks);
	strmap__set(event->arena, &event->first_loads, key, checks);
	return checks;
}

static void push_witnesses(const struct witnessed_event *event, size_t site,
			   struct definition *definition)
{
	size_t number = 0;

	vec_for_each(witness, &event->witnesses)
		vec__push(event->arena, &definition->arguments,
			  (struct definition_argument){
				  arena__printf(event->arena, HIDDEN_ARGUMENT "%zu", number++),
				  witness->fetches.items[site], witness->type });
}

/* The definition of a site, with the witnesses and what @checks makes of them. */
static struct definition with_witnesses(const struct witnessed_event *event, size_t site,
					const struct read_check **checks, bool needs_end)
{
	const struct definition *old = &event->sites.items[site]->definition;
	struct definition definition = *old;
	struct arena *arena = event->arena;

	memset(&definition.arguments, 0, sizeof(definition.arguments));
	vec_for_each(argument, &old->arguments) {
		size_t i = argument - old->arguments.items;
		struct definition_argument *copy;

		if (i == event->position)
			push_witnesses(event, site, &definition);
		copy = vec__push(arena, &definition.arguments, *argument);
		copy->checks = checks[i];
		/* The kernel names an unnamed argument after its position, which has changed. */
		if (!copy->name && definition.arguments.count != i + 1)
			copy->name = arena__printf(arena, "arg%zu", i + 1);
	}
	if (event->position == old->arguments.count)
		push_witnesses(event, site, &definition);
	if (needs_end)
		vec__push(arena, &definition.arguments,
			  (struct definition_argument){ LAST_STRING_ARGUMENT, "$comm", "string" });
	return definition;
}

static struct error *try_witnesses(struct witnessed_event *event)
{
	const struct definition *first = &event->sites.items[0]->definition;
	size_t count = first->arguments.count, strings = 0;
	const struct read_check **checks = arena__alloc(event->arena, count, sizeof(void *));
	struct definitions changed = {};
	bool needs_end, ends_in_symbol = false;

	event->position = count;
	for (size_t i = count; i--;) {
		const struct definition_argument *argument = &first->arguments.items[i];

		/* The kernel expands it to an unknown number of fields. */
		if (streq(argument->fetch, "$arg*"))
			return NULL;
		if (definition_argument__is_string(argument)) {
			ends_in_symbol |= !strings && streq_or_null(argument->type, "symstr");
			event->position = i;
			strings += argument->type && strchr(argument->type, '[') ? 2 : 1;
		}
	}
	for (size_t i = 0; i < count; i++) {
		if (!definition_argument__is_string(&first->arguments.items[i]))
			checks[i] = witness_number(event, i);
	}
	/* Linux 7.2 lets the next string overwrite the NUL of a symstr. */
	needs_end = !ends_in_symbol && (strings > 1 || (!event->is_user && event->witnesses.count));
	for (size_t i = 0; i < event->sites.count; i++) {
		struct definition *definition = vec__push(
			event->arena, &changed, with_witnesses(event, i, checks, needs_end));
		struct definition_needs needs;

		if (definition->arguments.count > count)
			TRY(check_limits(definition, event->arch, &needs));
	}
	for (size_t i = 0; i < event->sites.count; i++)
		event->sites.items[i]->definition = changed.items[i];
	return NULL;
}

static struct error *witness_event(struct context *context, struct witnessed_event *event)
{
	const struct probe *probe = event->sites.items[0];
	struct witnessed_event thrifty;
	struct error *error;

	event->arch = probe->place.target ? probe->place.target->arch : kernel__arch(context);
	if (!event->arch)
		return error__new(ENOTSUP, "This machine's architecture is not supported.");
	event->is_user = probe->definition.kind == UPROBE;
	event->has_symstr = !event->is_user && !event->arch->has_one_address_range &&
			    !kernel__lacks_feature(context, FEATURE_TYPE_SYMSTR);
	thrifty = *event;
	thrifty.is_thrifty = true;
	if (!error__ignore(try_witnesses(event)))
		return NULL;
	error = try_witnesses(&thrifty);
	if (!error)
		return NULL;
	return error__prepend(error,
			      "%s leaves no room for the arguments that tell of a failed read:\n ",
			      probe->definition.event);
}

struct error *add_witnesses(struct context *context, struct probe_plan *plan, size_t first)
{
	struct arena *arena = context->arena;
	VEC(struct witnessed_event *) events = {};
	struct kernel_facts kernel = { context };
	struct strmap by_name = {};

	for (size_t i = first; i < plan->probes.count; i++) {
		struct probe *probe = &plan->probes.items[i];
		const char *key = definition__event_key(arena, &probe->definition);
		struct witnessed_event *event = strmap__get(&by_name, key);

		if (!probe->definition.arguments.count)
			continue;
		if (!event) {
			event = *vec__push(arena, &events,
					   arena__new(arena, struct witnessed_event));
			*event = (struct witnessed_event){ arena, &kernel };
			strmap__set(arena, &by_name, key, event);
		}
		vec__push(arena, &event->sites, probe);
	}
	vec_for_each(event, &events)
		TRY(witness_event(context, *event));
	return NULL;
}
