/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_DWARF_CHECKSUM_H
#define PERF_DWARF_CHECKSUM_H

#include "util/base/md5.h"
#include "util/dwarf/debuginfo.h"

/* False unless the unit records the MD5 of its files. Else, whether @md5 is one of them. */
bool find_checksum(Dwarf_Die *die_in_unit, const struct md5 *md5, bool *is_listed);

#endif
