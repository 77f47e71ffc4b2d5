/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_VALUE_CHECK_LOST_STORE_H
#define PERF_VALUE_CHECK_LOST_STORE_H

#include "util/value/check/stretch.h"

/* False if the line table shows that only tests and calls lie in the stretch @behind the probe. */
bool may_follow_assignment(const struct watch *watch, const struct stretch *behind);

/* Whether the source shows that each assignment to the watched bytes there has its own store. */
bool has_earlier_stores(const struct watch *watch, const struct stretch *behind);

/* The same for those from the probed line on. */
bool has_later_stores(const struct watch *watch, const struct stretch *behind);

#endif
