// SPDX-License-Identifier: GPL-2.0
/* Follows check_kprobe_address_safe() and within_notrace_func(). In doubt, it bans nothing. */
#include "util/place/safety/kprobe-ban.h"

#include <sys/param.h>

#include "util/base/file.h"
#include "util/base/string.h"
#include "util/code/instruction.h"
#include "util/kernel/kernel.h"
#include "util/kernel/tracefs.h"
#include "arch/stepping.h"
#include "util/place/safety/kernel-table.h"

/* Newer arm64 kernels record the padding before a function. */
#define TRACE_SITE_LEAD 8

static const struct {
	const char *start, *end;
} blacklisted_marks[] = {
	{ "__kprobes_text_start", "__kprobes_text_end" },
	{ "__noinstr_text_start", "__noinstr_text_end" },
	{ "__entry_text_start", "__entry_text_end" },
	{ "__irqentry_text_start", "__irqentry_text_end" },
	{ "__idmap_text_start", "__idmap_text_end" },
	{ "_stext", "__head_end" },
};

static const struct {
	struct kernel_table_kind table;
	enum obstacle_kind obstacle;
	bool may_fault;
} patched_sites[] = {
	{ { "__start___jump_table", "__stop___jump_table", "__jump_table", 16 },
	  OBSTACLE_JUMP_LABEL },
	{ { "__start_static_call_sites", "__stop_static_call_sites", ".static_call_sites", 8 },
	  OBSTACLE_STATIC_CALL },
	{ { "__start___bug_table", "__stop___bug_table", "__bug_table", 12 }, OBSTACLE_BUG_TRAP },
	{ { "__start___ex_table", "__stop___ex_table", "__ex_table", 12 },
	  OBSTACLE_MAY_FAULT,
	  .may_fault = true },
};

struct range {
	u64 start, end;
};

struct kprobe_bans {
	struct range blacklisted[ARRAY_SIZE(blacklisted_marks)];
	struct range init;
	struct kernel_table blacklist, traced;

	bool has_patched_sites;
	struct kernel_table patched[ARRAY_SIZE(patched_sites)];

	bool knows_notrace_rule, refuses_notrace;

	bool has_lists;
	struct strmap listed_blacklist, listed_traced;
};

static struct range range_between(struct target *target, const char *start, const char *end)
{
	const struct symbol *last = symbols__named(target->symbols, end),
			    *first = last ? symbols__named(target->symbols, start) : NULL;

	if (!first)
		return (struct range){};
	return (struct range){ site__address(first->site).value, site__address(last->site).value };
}

static bool range__holds(struct range range, struct site site)
{
	return site__address(site).value >= range.start && site__address(site).value < range.end;
}

static struct kprobe_bans *bans_of(struct target *target)
{
	static const struct kernel_table_kind blacklist = { "__start_kprobe_blacklist",
							    "__stop_kprobe_blacklist",
							    "_kprobe_blacklist" },
					      mcount = { "__start_mcount_loc", "__stop_mcount_loc",
							 "__mcount_loc" },
					      patchable = {
						      .section = "__patchable_function_entries"
					      };
	struct kprobe_bans *bans = target->bans;

	if (bans)
		return bans;
	bans = target->bans = arena__new(target->context->arena, struct kprobe_bans);
	for (size_t i = 0; target->kind == TARGET_KERNEL && i < ARRAY_SIZE(blacklisted_marks); i++)
		bans->blacklisted[i] =
			range_between(target, blacklisted_marks[i].start, blacklisted_marks[i].end);
	if (target->is_running && !target->file)
		bans->init = range_between(target, "_sinittext", "_einittext");
	kernel_table__read(&bans->blacklist, target, &blacklist);
	kernel_table__read(&bans->traced, target, &mcount);
	kernel_table__read(&bans->traced, target, &patchable);
	return bans;
}

/* The kernel also judges "f.cold" and "f.isra.0" by the symbol "f". NULL if there is none. */
static const struct symbol *plain_namesake(const struct probe_place *place)
{
	const char *name = place->symbol->name;

	if (!strchr(name, '.'))
		return NULL;
	return symbols__named(place->target->symbols, arena__strndup(place->target->context->arena,
								     name, strcspn(name, ".")));
}

static bool is_blacklisted_at(struct kprobe_bans *bans, const struct symbol *symbol,
			      struct site site)
{
	for (size_t i = 0; i < ARRAY_SIZE(bans->blacklisted); i++) {
		if (range__holds(bans->blacklisted[i], site))
			return true;
	}
	return streq(site.section->name, ".kprobes.text") ||
	       streq(site.section->name, ".noinstr.text") ||
	       kernel_table__has(&bans->blacklist, site__address(symbol->site));
}

static bool is_blacklisted(const struct probe_place *place, struct kprobe_bans *bans)
{
	const struct symbol *namesake = plain_namesake(place);

	return is_blacklisted_at(bans, place->symbol, place->site) ||
	       (namesake && symbols__is_unique(place->target->symbols, namesake) &&
		is_blacklisted_at(bans, namesake, namesake->site));
}

static bool may_be_traced(struct target *target, const struct symbol *symbol)
{
	u64 start = site__address(symbol->site).value;
	struct image_addr next;
	struct site site;

	if (!symbol->size || !target->bans->traced.addresses.count)
		return true;
	if (!kernel_table__first_from(&target->bans->traced,
				      (struct image_addr){ start - MIN(start, TRACE_SITE_LEAD) },
				      &next))
		return false;
	/* To kallsyms a function runs on over a weak one that was overridden and has no symbol. */
	return next.value < start + symbol->size ||
	       (layout__code_at(&target->layout, next, &site) &&
		!symbols__at(target->symbols, site));
}

static bool lacks_trace_site(const struct probe_place *place)
{
	struct target *target = place->target;
	const struct symbol *namesake;

	if (may_be_traced(target, place->symbol))
		return false;
	namesake = plain_namesake(place);
	return !namesake ||
	       (symbols__is_unique(target->symbols, namesake) && !may_be_traced(target, namesake));
}

static char *read_text(struct arena *arena, const char *folder, const char *name)
{
	char *text;

	if (error__ignore(
		    file__read(arena, arena__printf(arena, "%s%s", folder, name), &text, NULL)))
		return arena__strdup(arena, "");
	return text;
}

/* Whether the kernel is seen to be built without CONFIG_KPROBE_EVENTS_ON_NOTRACE. */
static bool find_notrace_rule(struct target *target)
{
	static const char complaint[] = "Could not probe notrace function";
	struct context *context = target->context;
	Elf_Data *constants;

	if (target->kind == TARGET_KERNEL && target->file) {
		constants = elf_file__section_data(target->file, ".rodata");
		return constants &&
		       memmem(constants->d_buf, constants->d_size, complaint, strlen(complaint));
	}
	if (target->owner->offline && !target->is_running)
		return false;
	return strstr(read_text(context->arena,
				arena__printf(context->arena, "%s/boot/config-", context->symfs),
				kernel__release(context)),
		      "# CONFIG_KPROBE_EVENTS_ON_NOTRACE is not set");
}

static bool refuses_notrace(struct target *target)
{
	struct kprobe_bans *bans = target->bans;

	if (!bans->knows_notrace_rule)
		bans->refuses_notrace = find_notrace_rule(target);
	bans->knows_notrace_rule = true;
	return bans->refuses_notrace;
}

static const char *ban_by_processor(const struct probe_place *place, struct kprobe_bans *bans)
{
	const struct stepping *stepping = place->target->arch->stepping;
	struct image_addr before = { site__address(place->site).value - 4 };
	struct machine_code code = code_at(place->target, place->site);
	u64 offset = place->site.offset - place->symbol->site.offset;

	if (!stepping->explain_refused_kprobe || !code.bytes)
		return NULL;
	return stepping->explain_refused_kprobe(
		code, offset, offset >= 4 && kernel_table__has(&bans->traced, before));
}

static struct obstacle ban_on_instruction(const struct probe_place *place, struct kprobe_bans *bans)
{
	for (size_t i = 0; !bans->has_patched_sites && i < ARRAY_SIZE(patched_sites); i++) {
		if (!patched_sites[i].may_fault ||
		    place->target->arch->stepping->refuses_faulting_access)
			kernel_table__read(&bans->patched[i], place->target,
					   &patched_sites[i].table);
	}
	bans->has_patched_sites = true;
	for (size_t i = 0; i < ARRAY_SIZE(patched_sites); i++) {
		if (kernel_table__has(&bans->patched[i], site__address(place->site)))
			return (struct obstacle){ patched_sites[i].obstacle };
	}
	return processor_obstacle(ban_by_processor(place, bans));
}

struct obstacle init_code_ban(const struct target *target)
{
	return target->kind == TARGET_MODULE ? OBSTACLE(MODULE_INIT_CODE) : OBSTACLE(INIT_CODE);
}

struct obstacle ban_in_tables(const struct probe_place *place)
{
	struct target *target = place->target;
	struct kprobe_bans *bans;

	if (target->kind == TARGET_PROGRAM || !place->symbol || !target->has_addresses)
		return NO_OBSTACLE;
	bans = bans_of(target);
	if (range__holds(bans->init, place->site))
		return init_code_ban(target);
	if (is_blacklisted(place, bans))
		return OBSTACLE(BLACKLISTED);
	if (lacks_trace_site(place)) {
		if (refuses_notrace(target))
			return OBSTACLE(NOTRACE);
		if (target->kind == TARGET_MODULE && target->owner->offline)
			context__warn(
				target->context,
				"%s is a notrace function, which most kernels refuse to probe.",
				place->symbol->name);
	}
	return place->kind == PLACE_ENTRY ? NO_OBSTACLE : ban_on_instruction(place, bans);
}

/* Each line is "[START-END\t]NAME[ [MODULE]]". */
static void read_names(struct arena *arena, char *text, struct strmap *names)
{
	struct strings lines = {};

	strings__split(arena, text, "\n", &lines);
	vec_for_each(line, &lines) {
		const char *tab = strchr(*line, '\t');

		strmap__set(arena, names, tab ? tab + 1 : *line, *line);
	}
}

static void read_lists(struct context *context, struct kprobe_bans *bans)
{
	struct arena *arena = context->arena;
	const char *tracefs;

	bans->has_lists = true;
	read_names(arena, read_text(arena, context->sysfs, "/kernel/debug/kprobes/blacklist"),
		   &bans->listed_blacklist);
	if (!error__ignore(tracefs__root(context, &tracefs)))
		read_names(arena, read_text(arena, tracefs, "/available_filter_functions"),
			   &bans->listed_traced);
}

/* The lists give one name for each address, which may be that of any alias. */
static bool is_listed(const struct probe_place *place, const struct strmap *list)
{
	struct target *target = place->target;
	struct arena *arena = target->context->arena;
	const struct symbol *namesake = plain_namesake(place);
	struct symbol_list aliases = {};

	symbols__aliases(target->symbols, place->symbol, &aliases);
	if (namesake)
		symbols__aliases(target->symbols, namesake, &aliases);
	vec_for_each(alias, &aliases) {
		const char *name = (*alias)->name;

		if (target->kind == TARGET_MODULE)
			name = arena__printf(arena, "%s [%s]", name, target->name);
		if (strmap__get(list, name))
			return true;
	}
	return false;
}

struct obstacle ban_in_kernel_lists(const struct probe_place *place, bool was_refused)
{
	struct target *target = place->target;
	struct kprobe_bans *bans;

	/* Without addresses, aliases are unknown: good enough for a reason, but not for a ban. */
	if (!target->is_running || !place->symbol || (!target->has_addresses && !was_refused))
		return NO_OBSTACLE;
	bans = bans_of(target);
	if (range__holds(bans->init, place->site))
		return init_code_ban(target);
	if (!bans->has_lists)
		read_lists(target->context, bans);
	if (is_listed(place, &bans->listed_blacklist) &&
	    (was_refused || symbols__is_unique(target->symbols, place->symbol)))
		return OBSTACLE(BLACKLISTED);
	if (bans->listed_traced.count && !is_listed(place, &bans->listed_traced) &&
	    (was_refused || refuses_notrace(target)))
		return OBSTACLE(NOTRACE);
	return NO_OBSTACLE;
}
