/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_BROWSER_SUPERVISOR_H
#define PERF_BROWSER_SUPERVISOR_H

#include "util/ui/browser/screen.h"

/*
 * Returns in a child process. The parent stays behind to pass signals on, restores the terminal
 * however the child ends, even by SIGKILL, and then ends in the same way.
 */
struct error *continue_supervised(struct screen *screen);

#endif
