/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_TRACEFS_FILES_H
#define PERF_TRACEFS_FILES_H

#include "util/base/context.h"
#include "util/syntax/definition.h"

/* kprobe_events and uprobe_events. They are only ever appended to: O_TRUNC deletes every probe. */
struct probe_files {
	struct context *context;
	const char *root; /* of tracefs */
	int writers[2];	  /* by enum probe_kind; -1 until used */
	int folder;	  /* the root, which is what gets locked */
};

/* A line of one of the files. If it is not understood, the definition may still hold its names. */
struct listed_probe {
	const char *line;
	bool is_understood;
	struct definition definition;
};

DEFINE_VEC(listed_probes, struct listed_probe);

/* Finds tracefs. The files close with the context's arena. */
struct error *probe_files__open(struct context *context, struct probe_files **result);

/* Waits until no other run of ours is changing probes, or until a signal comes. */
struct error *probe_files__lock(struct probe_files *files);
void probe_files__unlock(struct probe_files *files);

/* Whether probe_files__lock() would have to wait now. */
bool probe_files__are_locked(struct probe_files *files);

/* Appends all kprobes, then all uprobes, whoever made them. */
struct error *probe_files__read(struct probe_files *files, struct listed_probes *probes);

/*
 * A refusal is explained from the kernel's error_log. *@place_is_refused tells that the line is
 * sound, but the kernel puts no probe on that instruction.
 */
struct error *probe_files__add(struct probe_files *files, const struct definition *definition,
			       bool *place_is_refused);

/* Removes the event with all its sites. */
struct error *probe_files__remove(struct probe_files *files, const struct definition *definition);

/* Removes one site and leaves the rest of its event. */
struct error *probe_files__remove_site(struct probe_files *files, const struct listed_probe *probe);

#endif
