/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_VALUE_EXTERNAL_H
#define PERF_VALUE_EXTERNAL_H

#include "util/value/reader.h"

/* The global @name, of which the unit at the reader's place says nothing, from any other unit. */
bool find_external(struct reader *reader, const char *name, struct variable *variable);

/* errno or h_errno, which need no debug info. False for another name, and without BPF. */
bool open_libc_variable(struct reader *reader, struct frame *frame, const char *name,
			struct value *value);

#endif
