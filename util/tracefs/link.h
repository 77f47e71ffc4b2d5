/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_TRACEFS_LINK_H
#define PERF_TRACEFS_LINK_H

#include "util/base/context.h"
#include "util/base/error.h"

/* @path, or a link to it in the state folder if it has white space or '#': tracefs cannot quote. */
struct error *path_for_tracefs(struct context *context, const char *path, const char **word);

/* The way back. */
const char *path_from_tracefs(struct context *context, const char *word);

#endif
