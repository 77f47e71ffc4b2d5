/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_DISPLAY_DISPLAY_H
#define PERF_DISPLAY_DISPLAY_H

/*
 * How to show the data of one argument, free of DWARF. A struct in memory with a name and a vector:
 *
 *	RECORD			datum 0, the struct's bytes
 *	  POINTER name		datum 0, at byte 0
 *	    TEXT		datum 1, the string
 *	  SEQUENCE ids		datum 3, the elements' bytes; datum 2 counts them
 *	    NUMBER		datum 3, at byte 0 of each element
 */

#include "util/base/json.h"
#include "util/expr/datum.h"
#include "util/syntax/facts.h"

#define DEFAULT_MAX_STRING 4096
#define MAX_STRING 16384

enum display_kind {
	DISPLAY_ABSENT,	     /* nothing, for the @reason */
	DISPLAY_NUMBER,	     /* in its @style */
	DISPLAY_WIDE,	     /* a number of 128 bits: the @parts are its low and its high half */
	DISPLAY_TEXT,	     /* bytes in quotes */
	DISPLAY_PACKED_TEXT, /* the same, of the bytes of its @parts, which are numbers */
	DISPLAY_LITERAL,     /* the @label in quotes */
	DISPLAY_NOTHING,     /* the @label, which is a language's word for no value */
	DISPLAY_IP,	     /* 4 or 16 bytes; a part, if there is one, is the port */
	DISPLAY_POINTER,     /* a number, for which its part stands unless it is null or an error */
	DISPLAY_CHOICE,	     /* a number, for which the first part that is meant for it stands */
	DISPLAY_RECORD,	     /* {name = part, ...} */
	DISPLAY_TUPLE,	     /* (part, ...) */
	DISPLAY_SEQUENCE,    /* {part, ...}; with a @stride, its one part serves for each element */
};

enum number_style {
	STYLE_DECIMAL,
	STYLE_HEX,
	STYLE_BOOL,
	STYLE_FLOAT,
	STYLE_CHARACTER,
	STYLE_ENUM,
	STYLE_FLAGS,
	STYLE_POINTER,
	STYLE_FUNCTION, /* name */
	STYLE_SYMBOL,	/* name+0x0 */
	STYLE_SYMSTR,	/* "name+0x0/0x40" */
	STYLE_BIG_ENDIAN,
	STYLE_IPV4,
};

#define NO_DATUM (-1)

DEFINE_VEC(displays, struct display *);

struct display {
	enum display_kind kind;
	enum absence reason;
	const char *label; /* comes before a record, a tuple or a text: Some(5) */
	struct displays parts;

	/* As a part */
	const char *name;
	u64 selector; /* the number of a choice for which it is meant */
	bool is_default;

	/* What it shows: one datum or, if it @is_slice, the @size bytes at @offset in that. */
	int datum;
	bool is_slice;
	u32 offset, size;

	/* Numbers */
	enum number_style style;
	u8 shift, bits;
	bool is_signed;
	bool is_bitfield;
	bool is_in_kernel; /* an address is the kernel's, and may be an error */
	bool is_cast;	   /* the user has asked for the style, so it holds in JSON too */
	struct enumerators enumerators;

	/* Sequences have the length that @counter reads, or else @length. */
	const struct display *counter;
	u64 length;
	u32 stride;
	u32 capacity;  /* how many elements are read at most */
	bool is_tight; /* {1,2}, as the kernel prints arrays */

	bool is_cut;	  /* a record has further members */
	bool ends_at_nul; /* a text that is not a DATUM_STRING */
	bool is_scalar;	  /* a pointer in the source, of which JSON has the address */
};

struct named_address {
	const char *symbol; /* NULL if there is none */
	u64 offset, size;
};

/* What one hit has for a tree. */
struct display_input {
	const struct datum_value *data;
	struct named_address (*name_address)(const void *context, u64 address, bool is_in_kernel);
	const void *context;
	size_t base; /* of the present element in a sequence's bytes */
};

/* What @display itself reads. A number has been cut to its bits and given its sign. */
struct datum_value display__read(const struct display *display, const struct display_input *input);

/* The same, but the characters of a DISPLAY_PACKED_TEXT are put together, in @bytes. */
struct datum_value display__read_all(const struct display *display,
				     const struct display_input *input, struct strbuf *bytes);

/* What stands for a pointer or a choice at this hit; else @display. */
const struct display *display__resolve(const struct display *display,
				       const struct display_input *input);

/* How many elements of a sequence can be shown, of the @total that it has. */
size_t display__count(const struct display *sequence, const struct display_input *input,
		      u64 *total);

/* One of them. *@input becomes that of the element. */
const struct display *display__element(const struct display *sequence, size_t index,
				       struct display_input *input);

void display__format(const struct display *display, const struct display_input *input,
		     struct strbuf *text);

/* Sets @key in an object, or appends to an array if that is NULL. */
void display__to_json(const struct display *display, const struct display_input *input,
		      struct json parent, const char *key);

#endif
