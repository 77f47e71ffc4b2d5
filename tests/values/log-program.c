// SPDX-License-Identifier: GPL-2.0
#include <stdio.h>

#include "log.h"

__attribute__((noinline)) void note_long(int probe, int argument, long long value)
{
	printf("%d %d %lld\n", probe, argument, value);
}

__attribute__((noinline)) void note_int(int probe, int argument, int value)
{
	note_long(probe, argument, value);
}

__attribute__((noinline)) void note_unsigned(int probe, int argument, unsigned int value)
{
	note_long(probe, argument, value);
}

__attribute__((noinline)) void escape(const void *object)
{
	asm volatile("" : : "r"(object) : "memory");
}

int main(void)
{
	run_cases();
	return 0;
}
