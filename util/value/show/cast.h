/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_VALUE_SHOW_CAST_H
#define PERF_VALUE_SHOW_CAST_H

#include "util/value/show/builder.h"

enum cast_kind {
	CAST_NUMBER,
	CAST_BITFIELD, /* bWIDTH@OFFSET/SIZE */
	CAST_STRING,
	CAST_DENTRY, /* %pd */
	CAST_FILE,   /* %pD */
	CAST_IP,
	CAST_ENUM,
};

/* What follows the colon of an argument. */
struct cast {
	enum cast_kind kind;
	struct display number; /* without bits, it has those of the value */
	u32 size;	       /* in memory, if the cast tells that */
	u32 count;	       /* of TYPE[N]; else 0 */
	const char *enum_name; /* its caller finds the enumerators */
};

struct error *cast__parse(struct builder *builder, const char *text, struct cast *cast);

/* For a @number of which the low @bits count, and which has been extended from those. */
struct display *cast__show_number(struct builder *builder, const struct cast *cast,
				  const struct expr *number, unsigned int bits);

/* For what lies at @address. */
struct display *cast__show_memory(struct builder *builder, const struct cast *cast,
				  const struct expr *address);

#endif
