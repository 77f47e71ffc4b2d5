# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# A debuginfod that takes connections and never answers.
# needs: libdebuginfod1

# shellcheck source=tests/lib/pieces.sh
source "$TOP/tests/lib/pieces.sh"

setup() {
	$CC -o server "$SOURCES/silent-server.c"
	build_program program
	build_program other -O1
	strip -g -o stripped program
	strip -g other
}

start_server() {
	mkfifo log
	"$FIXTURES/server" >log &
	# shellcheck disable=SC2064 # the number is known now
	trap "kill $!" EXIT
	exec {log}<log
	read -r -u "$log" port
	export no_proxy=127.0.0.1 DEBUGINFOD_URLS=http://127.0.0.1:$port DEBUGINFOD_TIMEOUT=1 DEBUGINFOD_CACHE_PATH=$PWD/cache
}

# expect_requests COUNT: since the last call. A request of our own marks the end.
expect_requests() {
	local line count=0
	echo end >"/dev/tcp/127.0.0.1/$port"
	while read -r -u "$log" line && [[ $line != end ]]; do count=$((count + 1)); done
	expect_equal $count "$1"
}

test_it_is_asked_only_for_dwarf_and_only_once() {
	local id
	start_server
	probe -x "$FIXTURES/stripped" -F plain
	expect_equal "$out$err" plain
	echo "p:probe_stripped/plain $FIXTURES/stripped:$(entry_offset "$FIXTURES/program" plain)" >tracefs/uprobe_events
	probe -l
	expect_contains "$out" '(on plain in'
	expect_requests 0

	probe_fails "debuginfod at $DEBUGINFOD_URLS did not answer" -x "$FIXTURES/stripped" -D 'plain number'
	expect_requests 1
	probe -x "$FIXTURES/other" -D plain
	expect_contains "$err" 'did not answer'
	expect_requests 0

	# What was downloaded before still counts.
	id=$(build_id "$FIXTURES/program")
	install -D "$FIXTURES/program" "cache/$id/debuginfo"
	probe -x "$FIXTURES/stripped" -D 'plain number'
	expect_equal "$err" ''

	DEBUGINFOD_TIMEOUT=2 probe -x "$FIXTURES/other" -D plain
	expect_requests 1
}
