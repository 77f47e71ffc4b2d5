/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_VALUE_CHECK_LOST_STORE_H
#define PERF_VALUE_CHECK_LOST_STORE_H

#include "util/value/check/stretch.h"

/* False if the line table shows that only tests and calls lie in the stretch @behind the probe. */
bool may_follow_assignment(const struct watch *watch, const struct stretch *behind);

/* Whether each assignment to the watched bytes there, or @with_later too, has a store of its own.
 */
bool source_shows_all_stores(const struct watch *watch, const struct stretch *behind,
			     bool with_later);

#endif
