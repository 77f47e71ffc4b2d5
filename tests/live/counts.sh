# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# A count is that of the program's own calls, or says what else it is.
# kernels: amd64-nodebug
# needs: golang-go jq
source "$TOP/tests/lib/tracing.sh"

setup() {
	GOCACHE=$CACHE/go CGO_ENABLED=0 go build -ldflags='-s -w' -o inlined "$SOURCES/inlined.go"
	$CC -g -O2 -fno-builtin -fno-align-loops -o counted -xc - <<-'EOF'
		#include <string.h>
		char *old_realpath(const char *, char *);
		asm(".symver old_realpath, realpath@GLIBC_2.2.5");
		char *realpath(const char *, char *);
		__attribute__((noipa)) void spin(volatile int *left) { do --*left; while (*left > 0); }
		__attribute__((noipa)) void use(int n) {}
		#define DEFINE(name) static inline void name(int n) { use(n); if (n > 3) use(1); use(2); }
		DEFINE(by_macro)
		__attribute__((noipa)) void thrice(int n)
		{
		#pragma GCC unroll 3
			for (int i = 0; i < 3; i++)
				by_macro(n + i);
		}
		void forever(volatile int *n) { for (;;) ++*n; }
		int main(void)
		{
			char path[4096];

			for (int i = 0; i < 3; i++)
				spin(&(int){ 5 });
			for (int n = 0; n < 6; n++)
				thrice(n);
			return !old_realpath("/", path) || !realpath("/", path);
		}
	EOF
}

test_inlined_calls_of_a_stripped_go_program() {
	probe -x inlined main.bump
	traced sh -c './inlined 2>&1'
	expect_hits main_bump "$(logged calls)"
	probe -x inlined -D 'main.bump %ax'
	expect_contains "$err" '3 inlined calls of main.bump are not seen'
}

test_each_call_counts_once() {
	probe -x counted spin%return
	probe -x libc realpath
	probe -x counted by_macro
	traced ./counted
	expect_hits by_macro 18
	expect_hits spin__return 3
	expect_hits realpath 2 counted
}

test_summary_says_what_it_counts() {
	probe_fails 'would be miscounted' --trace -x counted spin -- ./counted
	probe_fails 'would be miscounted' --trace --summary -x counted forever -- ./counted
	probe --trace --summary -q -x counted spin%return -- ./counted
	expect_equal "$out" '' 'spin%return: 3 hits'
	probe --trace --summary -q -x counted spin -- ./counted
	expect_matches "$out" 'spin: 3 calls, min'
	expect_lacks "$out" 'A jump'
	probe --trace --summary -q --inexact -x counted forever -- ./counted
	expect_matches "$out" $'forever: 0 hits\n  A jump inside forever leads back'
	probe --trace --summary -q --json -x libc realpath -- ./counted
	expect_matches "$(jq -r 'select(.type == "summary") | "\(.count) \(.caveats[])"' <<<"$out")" '^2 One version of realpath'
}
