// SPDX-License-Identifier: GPL-2.0
/*
 * Usage: program FOLDER
 * Hands the files 0, 1 and so on to the library that a macro names. attempt() returns its result.
 */
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define ATTEMPT(type) \
	__attribute__((noinline, weak)) type attempt(int number, unsigned char *data, size_t size)

#if defined(WITH_cjson)
#include "cJSON.h"

ATTEMPT(cJSON *)
{
	return cJSON_ParseWithLengthOpts((char *)data, size + 1, NULL, true);
}
#elif defined(WITH_http)
#include "http_parser.h"

ATTEMPT(int)
{
	struct http_parser_url url = {};

	return http_parser_parse_url((char *)data + 1, size - 1, *data & 1, &url);
}
#elif defined(WITH_url)
#include "http_parser.c"

ATTEMPT(enum state)
{
	enum state (*volatile for_url)(enum state, char) = parse_url_char;
	enum http_host_state (*volatile for_host)(enum http_host_state, char) =
		http_parse_host_char;
	enum state state =
		*data & 1 ? s_http_host_start - *data / 2 % 2 * 2 : s_req_spaces_before_url;

	for (size_t i = 1; i < size && state != s_dead; i++)
		state = *data & 1 ? for_host(state, data[i]) : for_url(state, data[i]);
	return state;
}
#elif defined(WITH_image)
#define STB_IMAGE_IMPLEMENTATION
#define STBI_MAX_DIMENSIONS 256
#define STBI_ASSERT(claim)
#include "stb_image.h"

ATTEMPT(void *)
{
	int width, height, channels;

	return stbi_load_from_memory(data, size, &width, &height, &channels, 0);
}
#elif defined(WITH_lodepng)
#include "lodepng.h"

ATTEMPT(unsigned int)
{
	unsigned int width, height, error;
	LodePNGState state;

	lodepng_state_init(&state);
	state.decoder.ignore_crc = size % 8;
	error = lodepng_inspect(&width, &height, &state, data, size);
	for (size_t at = 33; !error && at < size; at += 12UL + lodepng_chunk_length(data + at)) {
		if (!lodepng_chunk_type_equals(data + at, "IDAT"))
			error = lodepng_inspect_chunk(&state, at, data, size);
		else if (at + 8 < size)
			return lodepng_zlib_decompress(&(unsigned char *){ 0 }, &(size_t){ 0 },
						       data + at + 8, size - at - 8,
						       &state.decoder.zlibsettings);
	}
	return error;
}
#elif defined(WITH_yaml)
#include "yaml.h"

ATTEMPT(int)
{
	static yaml_parser_t parser;
	yaml_document_t document;

	yaml_parser_delete(&parser);
	yaml_parser_initialize(&parser);
	yaml_parser_set_input_string(&parser, data, size);
	return yaml_parser_load(&parser, &document);
}
#elif defined(WITH_zstd)
#include "zstd.h"

ATTEMPT(size_t)
{
	static char plain[4096];

	return ZSTD_decompress(plain, size % 4 ? sizeof(plain) : 100, data, size);
}
#elif defined(WITH_mbedtls)
#include "mbedtls/x509_crt.h"

ATTEMPT(int)
{
	mbedtls_x509_crt certificate = {};
	int result = mbedtls_x509_crt_parse_der(&certificate, data, size);

	mbedtls_x509_crt_free(&certificate);
	return result;
}
#elif defined(WITH_jansson)
#include "jansson.h"

ATTEMPT(json_t *)
{
	return json_loadb((char *)data, size, JSON_REJECT_DUPLICATES, NULL);
}
#elif defined(WITH_bzip2)
#include "bzlib.h"

ATTEMPT(int)
{
	static char plain[4096];
	unsigned int room = sizeof(plain);

	return BZ2_bzBuffToBuffDecompress(plain, &room, (char *)data, size, size & 1, 0);
}
#elif defined(WITH_vorbis)
#include "stb_vorbis.c"

ATTEMPT(stb_vorbis *)
{
	static char room[1 << 20];

	return stb_vorbis_open_memory(data, size, NULL, &(stb_vorbis_alloc){ room, sizeof(room) });
}
#elif defined(WITH_ares)
#include "ares.h"

ATTEMPT(int)
{
	void *reply;

	switch (*data++ % 8) {
	case 0:
		return ares_parse_a_reply(data, size - 1, (void *)&reply, NULL, NULL);
	case 1:
		return ares_parse_mx_reply(data, size - 1, (void *)&reply);
	case 2:
		return ares_parse_txt_reply(data, size - 1, (void *)&reply);
	case 3:
		return ares_parse_soa_reply(data, size - 1, (void *)&reply);
	case 4:
		return ares_parse_srv_reply(data, size - 1, (void *)&reply);
	case 5:
		return ares_parse_naptr_reply(data, size - 1, (void *)&reply);
	case 6:
		return ares_parse_caa_reply(data, size - 1, (void *)&reply);
	default:
		return ares_parse_ns_reply(data, size - 1, (void *)&reply);
	}
}
#elif defined(WITH_xz)
#include "lzma.h"

/* So that a broken header gets past its checksum. */
uint32_t lzma_crc32(const uint8_t *data, size_t size, uint32_t sum)
{
	return data[size] | data[size + 1] << 8 | data[size + 2] << 16 | data[size + 3] << 24;
}

ATTEMPT(lzma_ret)
{
	static uint8_t plain[4096];
	size_t taken = 0, made = 0;
	uint64_t limit = 1 << 20;

	return lzma_stream_buffer_decode(&limit, LZMA_CONCATENATED, NULL, data, &taken, size, plain,
					 &made, sizeof(plain));
}
#elif defined(WITH_lz4)
#include "lz4frame.h"

ATTEMPT(size_t)
{
	static LZ4F_dctx *context;
	static char plain[4096];

	LZ4F_freeDecompressionContext(context);
	LZ4F_createDecompressionContext(&context, LZ4F_VERSION);
	return LZ4F_decompress(context, plain, &(size_t){ sizeof(plain) }, data, &size, NULL);
}
#elif defined(WITH_webp)
#include "src/webp/decode.h"

ATTEMPT(VP8StatusCode)
{
	static uint8_t pixels[4096];
	WebPDecoderConfig config = { .output = { MODE_RGBA, .is_external_memory = 1,
						 .u.RGBA = { pixels, 128, sizeof(pixels) } } };

	return WebPDecode(data, size, &config);
}
#else
#define FAILURE ret

ATTEMPT(int)
{
	return 0;
}
#endif

bool fails(int number, unsigned char *data, size_t size);

bool fails(int number, unsigned char *data, size_t size)
{
	long ret = (long)attempt(number, data, size);

	return FAILURE;
}

__attribute__((weak)) int main(int argc, char **argv)
{
	static unsigned char data[16384];

	for (int number = 0; argc == 2; number++) {
		char name[4096];
		FILE *file;

		snprintf(name, sizeof(name), "%s/%d", argv[1], number);
		file = fopen(name, "r");
		if (!file)
			break;
		memset(data, 0, sizeof(data));
		fails(number, data, fread(data, 1, sizeof(data), file));
		fclose(file);
	}
	return 0;
}
