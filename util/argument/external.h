/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_ARGUMENT_EXTERNAL_H
#define PERF_ARGUMENT_EXTERNAL_H

#include "util/argument/reader.h"

/* The global @name, of which the unit at the reader's place says nothing, from any other unit. */
bool find_external(struct reader *reader, const char *name, struct variable *variable);

#endif
