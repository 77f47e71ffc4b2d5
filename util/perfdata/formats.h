/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_PERFDATA_FORMATS_H
#define PERF_PERFDATA_FORMATS_H

#include "util/stream/stream.h"

/* These give the sources of @stream their formats. */

/* From the tracing data of a file, as far as it is whole. */
void take_recorded_formats(struct stream *stream, struct byte_reader bytes);

/*
 * From the running kernel, if it has not been restarted since the recording. True if any was. The
 * ID of a probe may have gone to another one since.
 */
bool take_running_formats(struct stream *stream, bool of_probes_too);

#endif
