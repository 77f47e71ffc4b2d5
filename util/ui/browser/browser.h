/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_BROWSER_BROWSER_H
#define PERF_BROWSER_BROWSER_H

#include "util/ui/browser/answers.h"

/*
 * perf probe --tui. Starts in @function unless that is "". On leaving, prints the commands that do
 * what the user did, each beginning with @command.
 */
struct error *browse(const struct subject *subject, const char *function, const char *command);

#endif
