// SPDX-License-Identifier: GPL-2.0
/* The program that scripts/quickstart probes. */
#include <stdio.h>

struct guest {
	const char *name;
	int visits;
};

__attribute__((noinline)) static void greet(const struct guest *guest, int seat)
{
	printf("Hello %s, visit %d, seat %d\n", guest->name, guest->visits, seat);
}

int main(void)
{
	char names[][8] = { "tea", "coffee", "cocoa" };

	for (int i = 0; i < 3; i++)
		greet(&(struct guest){ names[i], 10 * (i + 1) }, i + 1);
	return 0;
}
