# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Hits and values with the debug info in each form, against the program's own log.
# kernels: amd64-6.1
# needs: clang debuginfod dwz iproute2 lld llvm

# shellcheck source=tests/lib/debug-forms.sh
source "$TOP/tests/lib/debug-forms.sh"

# tests/cli/debug-info.sh shows that the rest of gcc's forms give the very same definitions.
FORMS=(zlib dwz-zstd types5 dwo5 dwp4 "${!OTHER_FORMS[@]}")

setup() {
	build_forms "${FORMS[@]}"
	mkdir mini apart
	(cd mini && parcel gcc -O1 && keep_mini_debug_info && rm parcel.debug)
	(cd apart && parcel gcc && detach_debug_info && mv parcel.debug "$(by_build_id root parcel)")
	build_served
	serve_debug_info "$PWD/served"
	probe -x ./unserved -D ship
}

# expect_values PROGRAM OPTION...
expect_values() {
	local spec specs=()
	for spec in "${PARCEL_SPECS[@]}"; do specs+=(-a "$spec"); done
	probe -x "$@" "${specs[@]}"
	expect_lacks "$err" Warning
	traced "$1"
	expect_equal "$(sed -n 's/^[^#]*: \([a-z]*\): ([^)]*)/\1/p' trace)" "$(grep '=' log)"
	: >"$TRACEFS/dynamic_events"
}

test_every_form() {
	local form
	for form in "${FORMS[@]}"; do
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
	# shellcheck disable=SC2016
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

# The server ran during setup, and perf fetched the files then.
test_downloaded_from_debuginfod() {
	DEBUGINFOD_URLS=http://127.0.0.1:8002 DEBUGINFOD_CACHE_PATH=$FIXTURES/cache expect_values "$FIXTURES/unserved"
}
