/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_PERFDATA_LAYOUT_H
#define PERF_PERFDATA_LAYOUT_H

#include "util/base/compiler.h"

/*
 * perf.data, in the byte order of the machine that wrote it:
 *
 *	header | IDs of each event | attributes | records | table of features | features
 *
 * Only the header and the table have fixed places, so we put the features before the records.
 * A file of ours that is cut off then still describes its events.
 */

#define DATA_MAGIC 0x32454c4946524550ULL /* "PERFILE2": the version of the format */
#define TRACING_MAGIC \
	"\x17\x08"    \
	"Dtracing"

struct data_section {
	u64 offset;
	u64 size;
};

struct data_header {
	u64 magic;
	u64 size;
	u64 attr_size; /* of a perf_event_attr and the section of its IDs */
	struct data_section attrs;
	struct data_section records; /* its size is 0 until the recording is complete */
	struct data_section unused;
	u64 features[4]; /* a bit for each entry of the table */
};

enum data_feature {
	DATA_TRACING = 1, /* the formats of events */
	DATA_BUILD_IDS = 2,
	DATA_HOST_NAME = 3,
	DATA_RELEASE = 4,
	DATA_VERSION = 5,
	DATA_MACHINE = 6,
	DATA_CPU_COUNT = 7,
	DATA_COMMAND_LINE = 11,
	DATA_EVENT_NAMES = 12,
	DATA_IS_FOLDER = 24,
	DATA_IS_COMPRESSED = 27,
};

#endif
