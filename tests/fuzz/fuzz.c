// SPDX-License-Identifier: GPL-2.0
#include "tests/fuzz/fuzz.h"

#include <signal.h>
#include <sys/time.h>
#include <unistd.h>

#include "util/base/string.h"

/* Processor time, which a busy machine does not use up. Most inputs take milliseconds. */
#define SECONDS_PER_INPUT 10

fuzzer *fuzzer_named(const char *name)
{
	static const struct {
		const char *name;
		fuzzer *fuzz;
	} all[] = {
		{ "spec", fuzz_spec },
		{ "expression", fuzz_expression },
		{ "filter", fuzz_filter },
		{ "definition", fuzz_definition },
		{ "plan", fuzz_plan },
		{ "scanner", fuzz_scanner },
		{ "elf", fuzz_elf },
		{ "program", fuzz_program },
		{ "index", fuzz_index },
		{ "sdt", fuzz_sdt },
		{ "names", fuzz_names },
		{ "recording", fuzz_recording },
		{ "libraries", fuzz_libraries },
	};

	for (size_t i = 0; i < ARRAY_SIZE(all); i++) {
		if (streq_or_null(name, all[i].name))
			return all[i].fuzz;
	}
	fprintf(stderr, "There is no fuzzer called '%s'.\n", name ?: "");
	exit(2);
}

static void on_slow_input(int signal __maybe_unused)
{
	static const char message[] = "ERROR: the input takes too long\n";
	ssize_t written __maybe_unused = write(STDERR_FILENO, message, sizeof(message) - 1);

	abort();
}

static void limit_time(time_t seconds)
{
	signal(SIGPROF, on_slow_input);
	REQUIRE(!setitimer(ITIMER_PROF, &(struct itimerval){ .it_value.tv_sec = seconds }, NULL));
}

void run_fuzzer(fuzzer *fuzz, const u8 *data, size_t size)
{
	struct context context;
	ARENA(arena);
	char *bytes = arena__alloc(&arena, size + 1, 1);

	if (size)
		memcpy(bytes, data, size);
	context__init(&context, &arena);
	context.procfs = context.sysfs = context.tracefs = context.symfs = "absent";
	context.no_index = true;
	limit_time(SECONDS_PER_INPUT);
	fuzz(&context, bytes, size);
	limit_time(0);
}

const char *input_file(const void *bytes, size_t size)
{
	FILE *file = fopen("input", "we");

	REQUIRE(file && fwrite(bytes, 1, size, file) == size && !fclose(file));
	return "input";
}

void touch_string(const char *text)
{
	volatile size_t length __maybe_unused = text ? strlen(text) : 0;
}
