/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_DWARF_RUST_RESULT_H
#define PERF_DWARF_RUST_RESULT_H

#include "util/dwarf/result-home.h"

/* Of a struct, tuple or enum that a Rust function returns on a 64-bit processor. */
enum absence place_rust_result(struct frame *frame, struct type *type, struct result_home *home);

#endif
