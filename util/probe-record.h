/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_PROBE_RECORD_H
#define PERF_PROBE_RECORD_H

#include "util/probe-file.h"
#include "util/target.h"

/* What tracefs cannot hold about a uprobe's file, kept in the state folder until the next boot. */

/* @path, or a link to it if it has white space or '#', which tracefs has no way to quote. */
struct error *path_for_tracefs(struct context *context, const char *path, const char **word);

/* The way back. */
const char *path_from_tracefs(struct context *context, const char *word);

/* Notes which files the @added uprobes are bound to, and forgets those that are gone. Needs the
 * lock. */
void record_uprobe_files(struct probe_files *files, const struct definitions *added);

/* Completes "the file ...", if the uprobe's path no longer leads to the file that it was put on. */
const char *explain_staleness(struct targets *targets, const struct definition *definition);

#endif
