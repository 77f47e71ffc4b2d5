/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_CMD_HAND_OVER_H
#define PERF_CMD_HAND_OVER_H

/* Becomes "perf @command @argv..." of the next perf on PATH. Returns only if there is none. */
void hand_over(const char *command, int argc, const char **argv);

#endif
