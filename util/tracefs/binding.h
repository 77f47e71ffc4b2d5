/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_TRACEFS_BINDING_H
#define PERF_TRACEFS_BINDING_H

#include "util/elf/file.h"
#include "util/tracefs/files.h"

/* Which file each of our uprobes is bound to, kept in the state folder until the next boot. */

/* Whether its path now leads to another file, or to other bytes. */
bool has_changed_since_opened(const struct elf_file *file);

/* Notes the files of the @added uprobes, and forgets the probes that are gone. Needs the lock. */
void record_uprobe_files(struct probe_files *files, const struct definitions *added);

/* For these two, @records starts empty and saves reading the folder again. */

bool has_recorded_file(struct context *context, struct strmap *records,
		       const struct definition *uprobe);

/* Completes "the file ...", if the path no longer leads to the file that the probe was put on. */
const char *explain_staleness(struct context *context, struct strmap *records,
			      const struct definition *uprobe);

#endif
