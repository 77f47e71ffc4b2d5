/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_FOLLOW_CALLEES_H
#define PERF_FOLLOW_CALLEES_H

#include "util/follow/function.h"

/* Where calls may lead, going by the code. */

/*
 * The function that a direct @call of @image leads to, in a module or a library too; or NULL. The
 * libraries of the languages themselves are left out: each thread is in those all the time.
 */
struct followed_function *find_callee(struct followed_image *image, const struct body_line *call);

/* For a @function of the running kernel whose code no file has. */
void read_live_callees(struct followed_function *function);

/* Appends those that a pointer may lead to: any in a small file, and those in a program's data. */
void find_pointed_at(struct followed_image *image, struct function_list *found);

/* Appends those that match @glob: in the kernel and its modules, or in a program's libraries. */
void find_named_functions(struct followed_image *image, const char *glob,
			  struct function_list *found);

/* Those whose addresses the code of a program's @function takes, as for qsort(). */
void find_callbacks(struct followed_function *function, struct function_list *found);

#endif
