/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_VALUE_SHOW_NETWORK_H
#define PERF_VALUE_SHOW_NETWORK_H

#include "util/value/show/builder.h"

/* Whether it is a struct for the address of a host or of a socket. */
bool is_network_address(struct type *type);

/* For an @object of such a type. NULL if it is not in memory. */
struct display *show_network_address(struct builder *builder, struct object *object);

/* glibc passes a struct sockaddr * in a union, whose members gcc does not describe. */
bool is_socket_argument(struct type *type);

struct display *show_socket_address(struct builder *builder, const struct expr *address);

/* The IP address of 4 or 16 bytes at @address. */
struct display *show_ip(struct builder *builder, const struct expr *address, u32 size);

#endif
