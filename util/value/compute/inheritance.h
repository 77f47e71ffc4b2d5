/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_VALUE_COMPUTE_INHERITANCE_H
#define PERF_VALUE_COMPUTE_INHERITANCE_H

#include "util/value/compute/computer.h"

/* A base class need not start its object, so C++ moves a pointer as it converts it. */

/* Moves @pointer as a cast to the pointer type @to does, if one class inherits from the other. */
struct error *cast_within_object(struct computer *computer, struct scalar *pointer,
				 struct type *to);

/* If one points to a base class of the other's, converts the other to that. */
struct error *convert_to_common_base(struct computer *computer, struct scalar *left,
				     struct scalar *right);

#endif
