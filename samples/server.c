// SPDX-License-Identifier: GPL-2.0
/* The program that Documentation/cookbook.adoc probes. It serves for ever, or as often as told. */
#include <stdlib.h>
#include <unistd.h>

#define SEPARATE __attribute__((noinline))

enum method {
	GET,
	PUT
};

struct request {
	enum method method;
	const char *path;
};

static SEPARATE int fetch_rows(int rows)
{
	usleep(rows * 1000);
	return rows;
}

static SEPARATE int show_page(void)
{
	return fetch_rows(1) * 10;
}

static SEPARATE int build_report(void)
{
	return fetch_rows(80) * 10;
}

static SEPARATE int handle(const struct request *request)
{
	int bytes = request->method == GET ? show_page() : build_report();

	if (bytes > 500)
		return usleep(bytes) + 413;
	return 200;
}

int main(int argc, char **argv)
{
	char page[] = "/index", report[] = "/report";
	long rounds = argc > 1 ? strtol(argv[1], NULL, 10) : -1;

	while (rounds--) {
		handle(&(struct request){ GET, page });
		handle(&(struct request){ PUT, report });
	}
	return 0;
}
