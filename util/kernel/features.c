// SPDX-License-Identifier: GPL-2.0
#include "util/kernel/features.h"

#include <errno.h>
#include <string.h>

#include "util/base/file.h"
#include "util/kernel/tracefs.h"

/* A feature is there if @mark comes after @from and before the next @to. */
static const struct feature {
	const char *from, *to, *mark;
	const char *what;
	const char *since;
} features[] = {
	[FEATURE_MULTIPLE_SITES] = { "probe_events", "\n", "Create/append/",
				     "events with several sites", "5.4" },
	[FEATURE_RETURN_OFFSET] = { "place (kretprobe)", "\n", "[+<offset>]",
				    "return probes with an offset", "4.12" },
	[FEATURE_MAXACTIVE] = { "Format: p[", "place:", "r[maxactive]", "--maxactive", "4.12" },
	[FEATURE_SDT_COUNTER] = { "place (uprobe)", "\n", "ref_ctr_offset", "SDT semaphores",
				  "4.20" },
	[FEATURE_USER_DEREFERENCE] = { "fetcharg:", " type:", "[u]<offset>",
				       "reading user memory with @user", "5.3" },
	[FEATURE_CONSTANTS] = { "fetcharg:", " type:", "\\imm-value", "constant arguments", "5.4" },
	[FEATURE_NUMBERED_ARGUMENTS] = { "$stack<index>", "\n", "$arg<N>", "$argN",
					 "4.20 on x86, and later elsewhere" },
	[FEATURE_BTF_ARGUMENTS] = { "fetcharg:", " type:", "<argname>", "arguments by BTF name",
				    "6.5 and CONFIG_PROBE_EVENTS_BTF_ARGS" },
	[FEATURE_ARGUMENTS_AT_RETURN] = { "kernel return probes support", "\n", "$arg<N>",
					  "a function's arguments in a return probe", "6.9" },
	[FEATURE_TYPE_HEX] = { " type:", "field:", "x8/16", "the types x8 to x64", "4.9" },
	[FEATURE_TYPE_USTRING] = { " type:", "field:", "ustring", "the type ustring", "5.3" },
	[FEATURE_TYPE_CHAR] = { " type:", "\n", " char,", "the type char", "6.3" },
	[FEATURE_TYPE_SYMSTR] = { " type:", "field:", "symstr", "the type symstr", "6.2" },
	[FEATURE_TYPE_DENTRY] = { " type:", "field:", "%pd", "the types %pd and %pD", "6.10" },
	[FEATURE_TYPE_ARRAY] = { " type:", "field:", "<array-size>", "array types", "4.20" },
};

/* The part of the README about probe events; "" if there is none to read. */
static const char *probe_help(struct context *context)
{
	struct arena *arena = context->arena;
	const char *root;
	char *text;

	if (context->probe_help)
		return context->probe_help;
	context->probe_help = "";
	if (!error__ignore(tracefs__root(context, &root)) &&
	    !error__ignore(file__read(arena, arena__printf(arena, "%s/README", root), &text, NULL)))
		context->probe_help = strstr(text, "probe_events") ?: "";
	return context->probe_help;
}

static bool has_feature(struct context *context, enum kernel_feature feature)
{
	const struct feature *wanted = &features[feature];
	const char *start = strstr(probe_help(context), wanted->from), *mark, *end;

	if (!start)
		return false;
	mark = strstr(start, wanted->mark);
	end = strstr(start, wanted->to);
	return mark && (!end || mark < end);
}

bool kernel__lacks_feature(struct context *context, enum kernel_feature feature)
{
	return *probe_help(context) && !has_feature(context, feature);
}

struct error *kernel__require_feature(struct context *context, enum kernel_feature feature)
{
	if (!kernel__lacks_feature(context, feature))
		return NULL;
	return error__new(ENOTSUP, "This kernel does not support %s. That needs Linux %s.",
			  features[feature].what, features[feature].since);
}
