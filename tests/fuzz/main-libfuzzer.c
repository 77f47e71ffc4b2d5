// SPDX-License-Identifier: GPL-2.0
/* Runs the fuzzer that $FUZZER names. */
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const u8 *data, size_t size);

int LLVMFuzzerTestOneInput(const u8 *data, size_t size)
{
	run_fuzzer(fuzzer_named(getenv("FUZZER")), data, size);
	return 0;
}
