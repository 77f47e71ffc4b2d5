/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_UI_LOSS_PRINT_H
#define PERF_UI_LOSS_PRINT_H

#include "util/stream/capture.h"
#include "util/trace/workload.h"

/* What makes an answer incomplete goes to stderr even with -q. */

/* Those that have come up since the last call. */
void print_losses(struct capture *capture);

/* The same, unless stderr has no room: its reader must not keep the probes on. */
void print_losses_without_waiting(struct capture *capture);

/* False if no signal killed it. */
bool print_death(const struct workload *workload);

#endif
