/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_VERSION_H
#define PERF_VERSION_H

#define PERF_VERSION "0.1.0"

#endif
