/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_LOWER_MODULE_DATA_H
#define PERF_LOWER_MODULE_DATA_H

#include "util/lower/lowering.h"

/* Where the module of the place has @site at the time of the hit. It may have been reloaded. */
const struct expr *module_data_address(const struct lowering *lowering, struct site site);

/* @address, which kallsyms gives now, for as long as the module of the place has not moved. */
const struct expr *while_module_stays(const struct lowering *lowering, u64 address);

#endif
