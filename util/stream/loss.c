// SPDX-License-Identifier: GPL-2.0
#include "util/stream/loss.h"

#include "util/base/message.h"
#include "util/base/string.h"
#include "util/stream/record.h"

struct loss *losses__add(struct losses *losses, struct arena *arena, enum loss_cause cause,
			 const char *format, ...)
{
	STRBUF(text);
	va_list args;

	va_start(args, format);
	message__vaddf(&text, format, args);
	va_end(args);
	vec_for_each(loss, losses) {
		if (streq(loss->message, strbuf__str(&text)))
			return loss;
	}
	return vec__push(arena, losses,
			 (struct loss){ cause, 0, arena__strdup(arena, strbuf__str(&text)) });
}

const char *loss__cause_name(const struct loss *loss)
{
	static const char *const names[] = {
		[LOSS_BUFFER] = "buffer",
		[LOSS_MISSED] = "missed",
		[LOSS_SIZE] = "size",
		[LOSS_EXEC] = "exec",
		[LOSS_CPU] = "cpu",
		[LOSS_THREAD] = "thread",
		[LOSS_OVERWRITTEN] = "overwritten",
		[LOSS_REPLACED] = "replaced",
		[LOSS_UNKNOWN] = "unknown",
	};

	return names[loss->cause];
}

struct loss loss__parse(const void *record)
{
	struct byte_reader reader = record__body(record);
	u64 cause = byte_reader__number(&reader, u64) - LOSS_MARK;
	struct loss loss = { LOSS_BUFFER, byte_reader__number(&reader, u64) };

	if (cause <= UINT32_MAX) {
		loss.cause = cause < LOSS_UNKNOWN ? (enum loss_cause)cause : LOSS_UNKNOWN;
		loss.message = byte_reader__string(&reader);
	}
	return loss;
}
