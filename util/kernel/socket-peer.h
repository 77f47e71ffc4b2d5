/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_KERNEL_SOCKET_PEER_H
#define PERF_KERNEL_SOCKET_PEER_H

#include "util/base/compiler.h"

/* The inode of the other end of a Unix socket; 0 if it is none, or the kernel does not say. */
u32 unix_socket_peer(u32 inode);

#endif
