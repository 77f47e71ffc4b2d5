/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_DWARF_RETURNED_H
#define PERF_DWARF_RETURNED_H

#include "util/dwarf/result-home.h"

/* Where calling conventions leave results, going by their types. */

/* Of a struct, union or class of C, C++ or Rust, which it completes. */
enum absence place_record_result(struct frame *frame, struct type *type, struct result_home *home);

/* Of @result, one of the children of the frame's Go function. */
enum absence place_go_result(struct frame *frame, Dwarf_Die *result, struct result_home *home);

#endif
