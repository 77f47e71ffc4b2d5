/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_UI_USAGE_H
#define PERF_UI_USAGE_H

#include "util/base/error.h"

/* Shows our own page of @command, such as "probe", or that of "perf" itself. */
struct error *show_manual(const char *command);

#endif
