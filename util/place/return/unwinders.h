/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_PLACE_RETURN_UNWINDERS_H
#define PERF_PLACE_RETURN_UNWINDERS_H

#include "util/target/target.h"

/* What a program links that walks up its stack, or moves to another. */

/* Whether the library function @name does that, or may lead to any code at all. */
bool is_unwinder(const char *name);

/* Whether @target uses longjmp(), and is not seen to have coroutines. */
bool jumps_within_one_stack(const struct target *target);

/* Whether @target asks for a second stack, on which a signal can interrupt any function. */
bool uses_signal_stack(const struct target *target);

/* True only for a dynamic executable in which, as in all its libraries, there is no unwinder. */
bool links_no_unwinder(struct target *target);

#endif
