/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_ELF_IDENTIFY_H
#define PERF_ELF_IDENTIFY_H

#include "util/base/error.h"

/* For a file that does not start as ELF does: the error that says what it is instead. */
struct error *not_elf_error(const char *path, const u8 *bytes, size_t size)
	__attribute__((returns_nonnull));

#endif
