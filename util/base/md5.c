// SPDX-License-Identifier: GPL-2.0
#include "util/base/md5.h"

#include <string.h>

#include "util/base/bytes.h"

#define BLOCK 64

static void add_block(u32 state[4], const u8 *block)
{
	static const u32 sines[] = {
		0xd76aa478, 0xe8c7b756, 0x242070db, 0xc1bdceee, 0xf57c0faf, 0x4787c62a, 0xa8304613,
		0xfd469501, 0x698098d8, 0x8b44f7af, 0xffff5bb1, 0x895cd7be, 0x6b901122, 0xfd987193,
		0xa679438e, 0x49b40821, 0xf61e2562, 0xc040b340, 0x265e5a51, 0xe9b6c7aa, 0xd62f105d,
		0x02441453, 0xd8a1e681, 0xe7d3fbc8, 0x21e1cde6, 0xc33707d6, 0xf4d50d87, 0x455a14ed,
		0xa9e3e905, 0xfcefa3f8, 0x676f02d9, 0x8d2a4c8a, 0xfffa3942, 0x8771f681, 0x6d9d6122,
		0xfde5380c, 0xa4beea44, 0x4bdecfa9, 0xf6bb4b60, 0xbebfbc70, 0x289b7ec6, 0xeaa127fa,
		0xd4ef3085, 0x04881d05, 0xd9d4d039, 0xe6db99e5, 0x1fa27cf8, 0xc4ac5665, 0xf4292244,
		0x432aff97, 0xab9423a7, 0xfc93a039, 0x655b59c3, 0x8f0ccc92, 0xffeff47d, 0x85845dd1,
		0x6fa87e4f, 0xfe2ce6e0, 0xa3014314, 0x4e0811a1, 0xf7537e82, 0xbd3af235, 0x2ad7d2bb,
		0xeb86d391
	};
	static const u8 rotations[4][4] = {
		{ 7, 12, 17, 22 }, { 5, 9, 14, 20 }, { 4, 11, 16, 23 }, { 6, 10, 15, 21 }
	};
	u32 a = state[0], b = state[1], c = state[2], d = state[3];

	for (size_t i = 0; i < ARRAY_SIZE(sines); i++) {
		const u32 mixes[] = { (b & c) | (~b & d), (d & b) | (~d & c), b ^ c ^ d,
				      c ^ (b | ~d) };
		const size_t words[] = { i, 5 * i + 1, 3 * i + 5, 7 * i };
		u32 sum = a + mixes[i / 16] + sines[i] +
			  load_number(block + words[i / 16] % 16 * 4, 4, false);
		u8 rotation = rotations[i / 16][i % 4];

		a = d;
		d = c;
		c = b;
		b += sum << rotation | sum >> (32 - rotation);
	}
	state[0] += a;
	state[1] += b;
	state[2] += c;
	state[3] += d;
}

struct md5 md5_of(const void *data, size_t size)
{
	u32 state[] = { 0x67452301, 0xefcdab89, 0x98badcfe, 0x10325476 };
	size_t rest = size % BLOCK, padded = rest < BLOCK - 8 ? BLOCK : 2 * BLOCK;
	u8 tail[2 * BLOCK] = {};
	struct md5 md5;

	for (size_t at = 0; at < size - rest; at += BLOCK)
		add_block(state, (const u8 *)data + at);
	memcpy(tail, (const u8 *)data + size - rest, rest);
	tail[rest] = 0x80;
	for (size_t i = 0; i < 8; i++)
		tail[padded - 8 + i] = (u64)size * 8 >> 8 * i;
	for (size_t at = 0; at < padded; at += BLOCK)
		add_block(state, tail + at);
	for (size_t i = 0; i < sizeof(md5.bytes); i++)
		md5.bytes[i] = state[i / 4] >> i % 4 * 8;
	return md5;
}
