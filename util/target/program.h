/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_TARGET_PROGRAM_H
#define PERF_TARGET_PROGRAM_H

#include "util/target/locate.h"
#include "util/target/target.h"

/* The program that -x @name means, given -p and --target-ns. With -p, NULL is its executable. */
struct error *targets__named_program(struct targets *targets, const char *name,
				     struct target **result);

/* Appends the program and the libraries that the process of -p has loaded. */
struct error *open_loaded_files(struct targets *targets, struct target_list *loaded);

#endif
