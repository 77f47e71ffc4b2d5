/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_DISPLAY_NUMBER_H
#define PERF_DISPLAY_NUMBER_H

#include "util/display/display.h"

/* One number in the style of a @display. Both engines print theirs through these. */

#define MAX_ERRNO 4095

/* The bits of @number that count, with their sign. The functions below expect that. */
u64 number__extend(const struct display *display, u64 number);

/* The errno that a pointer of the kernel's stands for, or 0. */
int number__error(const struct display *display, u64 number);

/* False unless it is a float or a double. *@real is the one with the digits that are printed. */
bool number__real(const struct display *display, u64 number, double *real);

void number__format(const struct display *display, const struct display_input *input, u64 number,
		    struct strbuf *text);
void number__to_json(const struct display *display, const struct display_input *input, u64 number,
		     struct json parent, const char *key);

/* "ENOENT", also for the codes that the kernel keeps to itself. NULL if it has no name. */
const char *errno_name(int code);

#endif
