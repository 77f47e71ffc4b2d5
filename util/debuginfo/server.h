/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_DEBUGINFO_SERVER_H
#define PERF_DEBUGINFO_SERVER_H

#include "util/base/context.h"
#include "util/base/error.h"

/* debuginfod. Nothing is loaded and nothing is sent unless DEBUGINFOD_URLS names a server. */
bool debug_server__is_set(void);

/* Where an earlier download of this debug file would be; NULL if there is no cache. */
const char *debug_server__cached_path(struct arena *arena, const char *build_id);

/* These give a path in libdebuginfod's cache. ENOENT if no server has the file. */
struct error *debug_server__fetch_debug_file(struct context *context, const char *build_id,
					     const char **path);
struct error *debug_server__fetch_source(struct context *context, const char *build_id,
					 const char *source, const char **path);

#endif
