/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_UI_EXPLAIN_PRINT_H
#define PERF_UI_EXPLAIN_PRINT_H

#include "util/plan/explain.h"

void print_explanation(const struct explanation *explanation);

#endif
