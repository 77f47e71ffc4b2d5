# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Adding, listing and deleting print what Debian's perf prints, and leave the same in the kernel.
# kernels: amd64-6.1
# needs: linux-perf

# shellcheck source=tests/lib/like-perf.sh
source "$TOP/tests/lib/like-perf.sh"

# perf cuts a long source path short.
setup() {
	$CC -g -O2 -fdebug-prefix-map="$SOURCES"=/src -o program "$SOURCES/lines.c"
	strip -g -o stripped program
}

session() {
	outcome "$1" cat "$FIXTURES/program" 'use value'
	outcome "$1" cat -f -x "$FIXTURES/program" -a use -a 'probe_g:e=use%return' -a unrolled:3
	outcome "$1" cat -x "$FIXTURES/program" use
	sort "$TRACEFS/uprobe_events"
	outcome "$1" cat -l '(use* & !*_1) | probe_g:*' | sort
	outcome "$1" sort -d 'use* & !use' -d 'probe_g:*'
	outcome "$1" cat -d absent
	sort "$TRACEFS/uprobe_events"
	: >"$TRACEFS/uprobe_events"
}

test_add_list_and_delete() {
	export HOME=$PWD
	session theirs >expected
	session ours | without_hints expected >actual
	grep -q 'Removed event: probe_program:use_1' expected
	diff -u expected actual
}

test_conflicting_options() {
	local words
	for words in '-a f -l' '-d f -l' '-l -d f' '--del f --definition f' '-d f g'; do
		# shellcheck disable=SC2086
		same_usage_error $words
	done
	expect_no_differences
}

test_failures_have_only_perfs_lines() {
	local program=$FIXTURES/program spec
	for spec in absent use:40 lines.c:3 absent.c:3 use@absent.c 'use value->x' 'use value:string'; do
		same -x "$program" -D "$spec"
	done
	for spec in absent use; do same -x "$program" -L $spec; done
	same -x "$program" -s /absent -L use
	same -x "$program" -D use:
	same -x "$FIXTURES/stripped" -D use:1
	same -x "$FIXTURES/stripped" -D 'use value'
	same -x "$FIXTURES/stripped" -L use
	same -x "$FIXTURES/stripped" -V use
	expect_no_differences
}
