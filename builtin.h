/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_BUILTIN_H
#define PERF_BUILTIN_H

/* Each command gets the words after its name and returns the exit status. */
int cmd_list(int argc, const char **argv);
int cmd_probe(int argc, const char **argv);
int cmd_record(int argc, const char **argv);
int cmd_script(int argc, const char **argv);
int cmd_test(int argc, const char **argv);

#define NO_OTHER_PERF \
	"That needs the system's perf (on Debian, linux-perf), and PATH has no other perf."

#endif
