/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_BASE_COMPILER_H
#define PERF_BASE_COMPILER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef uint8_t u8;
typedef uint16_t u16;
typedef uint32_t u32;
typedef unsigned long long u64; /* prints with %llu on every ABI */
typedef int16_t s16;
typedef int32_t s32;
typedef long long s64;

#define __cleanup(function) __attribute__((cleanup(function)))
#define __must_check __attribute__((warn_unused_result))
#define __maybe_unused __attribute__((__unused__)) /* spelt as in kselftest.h, which has it too */

/* The kselftest harness defines these too. */
#ifndef __printf
#define __printf(text, first) __attribute__((format(printf, text, first)))
#endif
#ifndef __noreturn
#define __noreturn __attribute__((noreturn))
#endif
#ifndef ARRAY_SIZE
#define ARRAY_SIZE(array) (sizeof(array) / sizeof((array)[0]))
#endif

/* For comparison functions: -1, 0 or 1. */
#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

#endif
