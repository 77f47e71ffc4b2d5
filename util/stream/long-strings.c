// SPDX-License-Identifier: GPL-2.0
#include "util/stream/long-strings.h"

#include <errno.h>
#include <limits.h>
#include <unistd.h>

#include "util/base/file.h"
#include "util/base/string.h"
#include "util/kernel/kernel.h"
#include "util/symbol/kallsyms.h"
#include "util/syntax/definition.h"

/* Our hidden strings are chosen to stay short. */
unsigned long count_long_strings(const struct definition *definition)
{
	unsigned long count = 0;

	vec_for_each(argument, &definition->arguments) {
		const char *after = strstr(argument->type ?: "", "string");

		if (!after || !argument->fetch || !strpbrk(argument->fetch, "(@") ||
		    starts_with(argument->name ?: "", HIDDEN_ARGUMENT))
			continue;
		after += strlen("string");
		count += *after == '[' ? strtoul(after + 1, NULL, 0) : 1;
	}
	return count;
}

/* A hit has up to 8 KiB, or 2 KiB before Linux 5.16. */
bool can_overfill_kprobe(struct context *context, unsigned long long_strings)
{
	return long_strings >= (kernel__is_before(context, "5.16") ? 1 : 2);
}

/*
 * Before Linux 6.12 a uprobe's strings can be written past the end of their page. The fix is in
 * prepare_uprobe_buffer(), which dates from 6.10. So if an older kernel has that function, it has
 * the backported fix.
 */
static bool bounds_uprobe_strings(struct context *context)
{
	struct kallsyms kallsyms = {};

	if (!kernel__is_before(context, "6.10"))
		return !kernel__is_before(context, "6.12");
	error__ignore(kallsyms__read(context, &kallsyms));
	vec_for_each(kallsym, &kallsyms) {
		if (starts_with(kallsym->name, "prepare_uprobe_buffer"))
			return true;
	}
	return false;
}

static bool panics_on_warning(struct context *context)
{
	const char *path =
		arena__printf(context->arena, "%s/sys/kernel/panic_on_warn", context->procfs);
	char *setting;

	return !error__ignore(file__read(context->arena, path, &setting, NULL)) && *setting != '0';
}

bool survives_long_strings(struct context *context, enum probe_kind kind)
{
	return !panics_on_warning(context) && (kind == KPROBE || bounds_uprobe_strings(context));
}

/* Of the probes of @kind, the one with the most; NULL if there are no strings. */
static const struct definition *find_most_strings(struct context *context, enum probe_kind kind,
						  const struct trace_events *events,
						  unsigned long *most)
{
	struct event_sites sites = find_event_sites(context, kind, events);
	const struct definition *found = NULL;

	*most = 0;
	vec_for_each(site, &sites) {
		unsigned long count = count_long_strings(&site->definition);

		if (count > *most) {
			*most = count;
			found = &site->definition;
		}
	}
	return found;
}

struct error *check_strings_are_harmless(struct context *context, const struct trace_events *events)
{
	unsigned long page_size = sysconf(_SC_PAGE_SIZE), count;
	const struct definition *probe = find_most_strings(context, UPROBE, events, &count);

	if (count * PATH_MAX > page_size && !bounds_uprobe_strings(context))
		return error__new(
			EPERM,
			"%s:%s reads %lu strings, and long ones would overwrite this kernel's memory.\nGive each string a probe of its own, or update the kernel: Linux 6.12 and recent 6.1 are mended.",
			probe->group, probe->event, count);
	if (!panics_on_warning(context))
		return NULL;
	if (count * PATH_MAX < page_size && !can_overfill_kprobe(context, count)) {
		probe = find_most_strings(context, KPROBE, events, &count);
		if (!can_overfill_kprobe(context, count))
			return NULL;
	}
	return error__new(
		EPERM,
		"Long strings in %s:%s would make the kernel warn, and kernel.panic_on_warn is set.\nRecord a fixed number of bytes instead, as in 'name[0]:u8[32]'.",
		probe->group, probe->event);
}
