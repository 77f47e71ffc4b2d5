// SPDX-License-Identifier: GPL-2.0
#include <stdio.h>

#include "log.h"

__attribute__((noinline)) void note(int probe, int argument, long long value)
{
	printf("%d %d %lld\n", probe, argument, value);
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
