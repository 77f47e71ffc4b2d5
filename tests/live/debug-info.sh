# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Hits and values with the debug info in each form, against the program's own log.
# kernels: amd64-6.1
# needs: clang debuginfod dwz lld llvm

# shellcheck source=tests/lib/debug-forms.sh
source "$TOP/tests/lib/debug-forms.sh"

setup() {
	build_forms GCC_FORMS
	build_forms OTHER_FORMS
	mkdir mini apart served
	(cd mini && parcel gcc -O1 && keep_mini_debug_info && rm parcel.debug)
	(cd apart && parcel gcc && detach_debug_info && mv parcel.debug "$(by_build_id root parcel)")
	cp "$SOURCES"/parcel* served/
	(cd served && SOURCES=$PWD parcel gcc && share_dwarf && detach_debug_info && mv parcel ../unserved)
}

# expect_values PROGRAM OPTION...
expect_values() {
	local spec specs=()
	for spec in "${PARCEL_SPECS[@]}"; do specs+=(-a "$spec"); done
	probe -x "$@" "${specs[@]}"
	expect_lacks "$err" Warning
	traced "$1"
	expect_equal "$(sed -n 's/^[^#]*: \([a-z]*\): ([^)]*)/\1/p' trace)" "$(grep = log)"
	: >"$TRACEFS/dynamic_events"
}

test_every_form() {
	local form
	for form in "${!GCC_FORMS[@]}" "${!OTHER_FORMS[@]}"; do
		expect_values "$FIXTURES/$form/parcel"
	done
}

test_by_build_id_and_by_option() {
	expect_values "$FIXTURES/apart/parcel" --symfs "$FIXTURES/apart/root"
	expect_values "$FIXTURES/apart/parcel" --debug-file "$(find "$FIXTURES/apart/root" -type f)"
}

test_mini_debug_info() {
	probe -x "$FIXTURES/mini/parcel" route
	traced "$FIXTURES/mini/parcel"
	expect_hits route "$(grep -c routed log)"
}

# The program exists only inside the mount namespace of the process.
test_container_with_debug_info_on_the_host() {
	local pid
	mkdir box
	mkfifo gate
	unshare --mount sh -c 'mount -t tmpfs box box && cp "$0" box/ && exec box/parcel wait' \
		"$FIXTURES/apart/parcel" <gate >log &
	pid=$!
	exec 3>gate
	until [[ $(readlink /proc/$pid/exe) == */parcel ]]; do sleep 0.2; done
	probe_fails 'Looked in:' -p $pid 'ship count'
	cp -r "$FIXTURES/apart/root/usr/lib/debug" /usr/lib/
	probe -p $pid 'ship count'
	rm "$(by_build_id '' "$FIXTURES/apart/parcel")"
	: >"$TRACEFS/trace"
	switch_probes 1
	exec 3>&-
	wait $pid
	cat "$TRACEFS/trace" >trace
	expect_equal "$(hit_values ship)" "$(logged ship | cut -d' ' -f1)"
}

# A guest has no network but loopback, so the server is reached from nowhere else.
test_debuginfod() {
	local server client
	export DEBUGINFOD_CACHE_PATH=$PWD/cache
	debuginfod -p 8002 -d :memory: -c 1 -F "$FIXTURES/served" >server.log 2>&1 &
	server=$!
	# shellcheck disable=SC2064 # the number is known now
	trap "kill -KILL $server" EXIT
	until busybox wget -qO- http://127.0.0.1:8002/metrics 2>/dev/null | tr '\n' ' ' |
		grep -q 'thread_busy{role="scan"} 0 .*thread_work_pending{role="scan"} 0 .*thread_work_total{role="traverse"} 1'; do
		kill -0 $server
		sleep 1
	done
	probe_fails 'DEBUGINFOD_URLS' -x "$FIXTURES/unserved" 'ship count'
	[[ ! -e cache ]] || fail 'debuginfod was used without DEBUGINFOD_URLS'

	export DEBUGINFOD_URLS=http://127.0.0.1:8002
	kill -STOP $server
	script -qfec "$PERF probe -x $FIXTURES/unserved -D ship" screen >/dev/null &
	client=$!
	until grep -qs Downloading screen; do kill -0 $client && sleep 0.5 || fail 'no progress was shown'; done
	kill -CONT $server
	wait $client
	expect_values "$FIXTURES/unserved"

	# The server still sees the sources, and perf does not.
	out=$(unshare --mount sh -c "mount -t tmpfs empty $FIXTURES/served && $PERF probe -x $FIXTURES/unserved -L ship")
	expect_contains "$out" 'stamp(parcel->next);'

	probe_fails "   debuginfod at $DEBUGINFOD_URLS" -x "$FIXTURES/mini/parcel" 'ship count'
}
