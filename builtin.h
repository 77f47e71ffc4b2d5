/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_BUILTIN_H
#define PERF_BUILTIN_H

/* Each command gets the words after its name and returns the exit status. */
int cmd_probe(int argc, const char **argv);

#endif
