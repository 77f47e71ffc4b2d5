// SPDX-License-Identifier: GPL-2.0
#include "util/base/decompress.h"

#include <errno.h>
#include <limits.h>
#include <lzma.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>
#include <zstd.h>

#include "util/base/memory.h"

/* Real kernels, modules and DWARF shrink to between a third and a twentieth. */
#define MAX_RATIO 200
#define ALWAYS_ALLOWED (64ULL << 20)
#define MAX_UNPACKED (4095ULL << 20)
#define MAX_XZ_MEMORY (256U << 20) /* xz -9 needs 65 MB */

struct packed_stream {
	const char *name;
	const u8 *input;
	size_t input_size;
	u8 *output;
	size_t length;
	size_t capacity;
	bool is_fixed; /* the output cannot grow */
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

static u64 unpacked_limit(u64 packed)
{
	u64 limit = ALWAYS_ALLOWED + packed * MAX_RATIO;

	return limit < MAX_UNPACKED ? limit : MAX_UNPACKED;
}

struct error *check_unpacked_size(const char *name, u64 packed, u64 unpacked)
{
	if (unpacked <= unpacked_limit(packed))
		return NULL;
	return error__hint(
		error__new(EFBIG,
			   "%s unpacks to more than %llu MB, the limit for a file of its size.",
			   name, unpacked_limit(packed) >> 20),
		"If it is genuine, decompress it first.");
}

static struct error *stream__make_room(struct packed_stream *stream)
{
	u64 capacity = stream->capacity ? stream->capacity * 2ULL : 1 << 20;
	u8 *grown;

	if (stream->length < stream->capacity || stream->is_fixed)
		return NULL;
	TRY(check_unpacked_size(stream->name, stream->input_size, stream->capacity + 1ULL));
	if (capacity > unpacked_limit(stream->input_size))
		capacity = unpacked_limit(stream->input_size);
	grown = realloc(stream->output, capacity);
	if (!grown)
		return error__errno(ENOMEM, "Failed to unpack %s", stream->name);
	stream->output = grown;
	stream->capacity = capacity;
	return NULL;
}

static struct error *stream__damaged(const struct packed_stream *stream, const char *format)
{
	return error__new(EBADMSG, "%s is damaged or truncated: it is not valid %s data.",
			  stream->name, format);
}

static struct error *unpack_xz(struct packed_stream *stream)
{
	lzma_stream xz __cleanup(lzma_end) = { .next_in = stream->input,
					       .avail_in = stream->input_size };
	lzma_ret status = lzma_stream_decoder(&xz, MAX_XZ_MEMORY, 0);

	while (status == LZMA_OK) {
		TRY(stream__make_room(stream));
		xz.next_out = stream->output + stream->length;
		xz.avail_out = stream->capacity - stream->length;
		status = lzma_code(&xz, LZMA_FINISH);
		stream->length = xz.total_out;
	}
	if (status == LZMA_MEM_ERROR || status == LZMA_MEMLIMIT_ERROR)
		return error__errno(ENOMEM, "Failed to unpack %s", stream->name);
	return status == LZMA_STREAM_END ? NULL : stream__damaged(stream, "xz");
}

static struct error *unpack_deflate(struct packed_stream *stream, bool is_gzip)
{
	z_stream gzip __cleanup(inflateEnd) = {
		.next_in = (u8 *)stream->input,
		.avail_in = stream->input_size < UINT_MAX ? stream->input_size : UINT_MAX,
	};
	int status = inflateInit2(&gzip, MAX_WBITS + (is_gzip ? 16 : 0));

	while (status == Z_OK) {
		TRY(stream__make_room(stream));
		gzip.next_out = stream->output + stream->length;
		gzip.avail_out = stream->capacity - stream->length;
		status = inflate(&gzip, Z_NO_FLUSH);
		stream->length = gzip.total_out;
	}
	return status == Z_STREAM_END ? NULL : stream__damaged(stream, is_gzip ? "gzip" : "zlib");
}

static struct error *unpack_zstd(struct packed_stream *stream)
{
	ZSTD_inBuffer input = { stream->input, stream->input_size, 0 };
	ZSTD_DCtx *decoder = ZSTD_createDCtx();
	struct error *error;

	if (!decoder)
		out_of_memory();
	while (!(error = stream__make_room(stream))) {
		ZSTD_outBuffer output = { stream->output, stream->capacity, stream->length };
		size_t consumed = input.pos;
		size_t pending = ZSTD_decompressStream(decoder, &output, &input);
		bool drained = input.pos == input.size;
		bool is_stuck = input.pos == consumed && output.pos == stream->length;

		stream->length = output.pos;
		if (ZSTD_isError(pending) || (pending && is_stuck))
			error = stream__damaged(stream, "zstd");
		if (error || (!pending && drained))
			break;
	}
	ZSTD_freeDCtx(decoder);
	return error;
}

static struct error *unpack(struct packed_stream *stream, enum compression compression)
{
	switch (compression) {
	case COMPRESSION_XZ:
		return unpack_xz(stream);
	case COMPRESSION_GZIP:
	case COMPRESSION_ZLIB:
		return unpack_deflate(stream, compression == COMPRESSION_GZIP);
	case COMPRESSION_ZSTD:
		return unpack_zstd(stream);
	default:
		return stream__damaged(stream, "xz, gzip or zstd");
	}
}

struct error *decompress_into(const char *name, enum compression compression, const void *data,
			      size_t size, void *result, size_t result_size)
{
	struct packed_stream stream = {
		name, data, size, result, 0, result_size, .is_fixed = true
	};

	TRY(unpack(&stream, compression));
	if (stream.length != result_size)
		return error__new(EBADMSG, "%s is damaged: it unpacks to less than it states.",
				  name);
	return NULL;
}

struct error *decompress(const char *name, const void *data, size_t size, void **result,
			 size_t *result_size)
{
	struct packed_stream stream = { .name = name, .input = data, .input_size = size };
	struct error *error = unpack(&stream, compression_of(data, size));

	if (error) {
		free(stream.output);
		return error;
	}
	*result = stream.output;
	*result_size = stream.length;
	return NULL;
}
