/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_BASE_MD5_H
#define PERF_BASE_MD5_H

#include "util/base/compiler.h"

/* RFC 1321, by which DWARF 5 tells source files apart. */
struct md5 {
	u8 bytes[16];
};

struct md5 md5_of(const void *data, size_t size);

#endif
