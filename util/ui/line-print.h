/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_UI_LINE_PRINT_H
#define PERF_UI_LINE_PRINT_H

#include "util/place/line/listing.h"

/* As -L shows it: a number stands before each line that can be probed. */
void print_listing(const struct listing *listing);

#endif
