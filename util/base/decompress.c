// SPDX-License-Identifier: GPL-2.0
#include "util/base/decompress.h"

#include <errno.h>
#include <limits.h>
#include <lzma.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>
#include <zstd.h>

#include "util/base/dynlib.h"
#include "util/base/memory.h"

#define MAX_RESULT_SIZE (2047U << 20)

struct stream {
	const char *name;
	const u8 *input;
	size_t input_size;
	u8 *output;
	size_t length;
	size_t capacity;
};

enum compression compression_of(const void *data, size_t size)
{
	if (size >= 6 && !memcmp(data, "\3757zXZ\0", 6))
		return COMPRESSION_XZ;
	if (size >= 4 && !memcmp(data, "\x28\xb5\x2f\xfd", 4))
		return COMPRESSION_ZSTD;
	if (size >= 2 && !memcmp(data, "\x1f\x8b", 2))
		return COMPRESSION_GZIP;
	return COMPRESSION_NONE;
}

static struct error *stream__make_room(struct stream *stream)
{
	size_t capacity = stream->capacity ? stream->capacity * 2 : 1 << 20;
	u8 *grown;

	if (stream->length < stream->capacity)
		return NULL;
	if (stream->capacity >= MAX_RESULT_SIZE)
		return error__new(EFBIG, "%s unpacks to more than 2 GB.", stream->name);
	if (capacity > MAX_RESULT_SIZE)
		capacity = MAX_RESULT_SIZE;
	grown = realloc(stream->output, capacity);
	if (!grown)
		return error__errno(ENOMEM, "Failed to unpack %s", stream->name);
	stream->output = grown;
	stream->capacity = capacity;
	return NULL;
}

static struct error *stream__damaged(const struct stream *stream, const char *format)
{
	return error__new(EBADMSG, "%s is damaged or truncated: it is not valid %s data.",
			  stream->name, format);
}

static struct error *unpack_xz(struct stream *stream)
{
	lzma_stream xz __cleanup(lzma_end) = { .next_in = stream->input,
					       .avail_in = stream->input_size };
	lzma_ret status = lzma_stream_decoder(&xz, MAX_RESULT_SIZE, 0);

	while (status == LZMA_OK) {
		TRY(stream__make_room(stream));
		xz.next_out = stream->output + stream->length;
		xz.avail_out = stream->capacity - stream->length;
		status = lzma_code(&xz, LZMA_FINISH);
		stream->length = xz.total_out;
	}
	return status == LZMA_STREAM_END ? NULL : stream__damaged(stream, "xz");
}

static struct error *unpack_gzip(struct stream *stream)
{
	z_stream gzip __cleanup(inflateEnd) = {
		.next_in = (u8 *)stream->input,
		.avail_in = stream->input_size < UINT_MAX ? stream->input_size : UINT_MAX,
	};
	int status = inflateInit2(&gzip, MAX_WBITS + 16); /* 16: with a gzip header */

	while (status == Z_OK) {
		TRY(stream__make_room(stream));
		gzip.next_out = stream->output + stream->length;
		gzip.avail_out = stream->capacity - stream->length;
		status = inflate(&gzip, Z_NO_FLUSH);
		stream->length = gzip.total_out;
	}
	return status == Z_STREAM_END ? NULL : stream__damaged(stream, "gzip");
}

static struct error *unpack_zstd(struct stream *stream)
{
	struct {
		DYNLIB_POINTER(ZSTD_createDCtx);
		DYNLIB_POINTER(ZSTD_freeDCtx);
		DYNLIB_POINTER(ZSTD_decompressStream);
		DYNLIB_POINTER(ZSTD_isError);
	} zstd;
	const struct dynlib_binding bindings[] = {
		DYNLIB_BIND(&zstd, ZSTD_createDCtx),
		DYNLIB_BIND(&zstd, ZSTD_freeDCtx),
		DYNLIB_BIND(&zstd, ZSTD_decompressStream),
		DYNLIB_BIND(&zstd, ZSTD_isError),
	};
	ZSTD_inBuffer input = { stream->input, stream->input_size, 0 };
	struct error *error;
	ZSTD_DCtx *decoder;

	TRY(dynlib__load("libzstd.so.1", bindings, ARRAY_SIZE(bindings)));
	decoder = zstd.ZSTD_createDCtx();
	if (!decoder)
		out_of_memory();
	while (!(error = stream__make_room(stream))) {
		ZSTD_outBuffer output = { stream->output, stream->capacity, stream->length };
		size_t pending = zstd.ZSTD_decompressStream(decoder, &output, &input);
		bool drained = input.pos == input.size;

		stream->length = output.pos;
		if (zstd.ZSTD_isError(pending) || (pending && drained && output.pos < output.size))
			error = stream__damaged(stream, "zstd");
		if (error || (!pending && drained))
			break;
	}
	zstd.ZSTD_freeDCtx(decoder);
	return error;
}

struct error *decompress(const char *name, const void *data, size_t size, void **result,
			 size_t *result_size)
{
	struct stream stream = { .name = name, .input = data, .input_size = size };
	struct error *error;

	switch (compression_of(data, size)) {
	case COMPRESSION_XZ:
		error = unpack_xz(&stream);
		break;
	case COMPRESSION_GZIP:
		error = unpack_gzip(&stream);
		break;
	case COMPRESSION_ZSTD:
		error = unpack_zstd(&stream);
		break;
	default:
		error = stream__damaged(&stream, "xz, gzip or zstd");
	}
	if (error) {
		free(stream.output);
		return error;
	}
	*result = stream.output;
	*result_size = stream.length;
	return NULL;
}
