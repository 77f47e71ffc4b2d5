/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_KERNEL_KCORE_H
#define PERF_KERNEL_KCORE_H

#include "util/base/context.h"

/* Copies from an @address of the running kernel. False unless root may, as under lockdown. */
bool kcore__read(struct context *context, u64 address, void *bytes, size_t size);

#endif
