/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_TESTS_FUZZ_H
#define PERF_TESTS_FUZZ_H

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "util/base/context.h"
#include "util/base/error.h"

/* A fuzzer hands @bytes to a parser. It may change them, and a NUL follows the last. */
typedef void fuzzer(struct context *context, char *bytes, size_t size);

fuzzer fuzz_spec, fuzz_filter, fuzz_definition, fuzz_plan;
fuzzer fuzz_scanner, fuzz_elf, fuzz_program, fuzz_index, fuzz_sdt, fuzz_names, fuzz_recording;
fuzzer fuzz_expression, fuzz_libraries;

/* Exits if there is none. */
fuzzer *fuzzer_named(const char *name);

/* On a copy of @data, in a context that leads to nothing outside the current folder. */
void run_fuzzer(fuzzer *fuzz, const u8 *data, size_t size);

/* Writes the input to a file in the current folder, for a parser that takes a path. */
const char *input_file(const void *bytes, size_t size);

/* Reads all of @text, so that ASan sees where it ends. It may be NULL. */
void touch_string(const char *text);

#define REQUIRE(condition)                                                                        \
	do {                                                                                      \
		if (!(condition)) {                                                               \
			fprintf(stderr, "%s:%d: not true: %s\n", __FILE__, __LINE__, #condition); \
			abort();                                                                  \
		}                                                                                 \
	} while (0)

#endif
