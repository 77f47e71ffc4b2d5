/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_VALUE_PROTOTYPE_H
#define PERF_VALUE_PROTOTYPE_H

#include "util/value/reader.h"

/*
 * Gives @reader a frame for @wanted, a variable or a word such as "$params", where the DWARF has
 * none: from a system call's definition, or from BTF. If neither can vouch, it says why.
 */
struct error *reader__use_prototype(struct reader *reader, const char *wanted);

#endif
