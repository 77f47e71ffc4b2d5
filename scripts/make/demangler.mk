# SPDX-License-Identifier: GPL-2.0
# libiberty comes only as an archive, of which just the C++ and Rust demanglers are linked.
PERF_LIBS += -liberty
