// SPDX-License-Identifier: GPL-2.0
/* perf.data, as far as the lines that perf script prints. */
#include "tests/fuzz/fuzz.h"
#include "util/perfdata/reader.h"
#include "util/perfdata/script-line.h"

static struct error *on_hit(void *stream, const struct hit *hit)
{
	struct script_style style = { .fields = SCRIPT_DEFAULT_FIELDS };
	STRBUF(line);

	format_script_line(&style, stream, hit, &line);
	REQUIRE(!strpbrk(strbuf__str(&line), "\r\033"));
	return NULL;
}

void fuzz_recording(struct context *context, char *bytes, size_t size)
{
	struct data_reader *reader;

	if (error__ignore(data_reader__open(context, input_file(bytes, size), &reader)))
		return;
	reader->stream->symbolizer.targets.stays_local = true;
	error__ignore(data_reader__run(
		reader, (struct stream_handlers){ on_hit, .state = reader->stream }));
}

/* libtraceevent leaks a token when a format does not parse. */
const char *__lsan_default_suppressions(void); /* NOLINT(bugprone-reserved-identifier) */
const char *__lsan_default_suppressions(void)  /* NOLINT(bugprone-reserved-identifier) */
{
	return "leak:libtraceevent.so";
}
