/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_LOWER_THREAD_POINTER_H
#define PERF_LOWER_THREAD_POINTER_H

#include "util/lower/lowering.h"

/* That of the thread that hits, in a program whose architecture has a struct thread_storage. */
const struct expr *thread_pointer(const struct lowering *lowering);

#endif
