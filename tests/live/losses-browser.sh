# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# The browser takes a probe off before its file is overwritten, and says so.
# kernels: amd64-nodebug
# needs: tmux

# shellcheck source=tests/lib/tmux.sh
source "$TOP/tests/lib/tmux.sh"

setup() {
	$CC -g -O2 -pthread -o losing "$SOURCES/losing.c"
	$CC -g -O2 -pthread -DSECOND_BUILD -o second "$SOURCES/losing.c"
}

test_an_overwrite_stops_the_watch() {
	cp "$FIXTURES/losing" .
	probe -x losing work
	mountpoint -q /dev/pts || { mkdir -p /dev/pts && mount -t devpts devpts /dev/pts; }
	open_terminal "$PERF" probe --symfs . -x losing --tui
	await_browser
	keys Tab w
	await 'Waiting for hits'
	cp "$FIXTURES/second" losing
	./losing work 1
	await 'incomplete (stopped)' 'opened'
}
