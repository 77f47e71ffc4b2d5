# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Against Debian's debuginfod server, on a loopback of its own.
# kernels: amd64-6.1
# needs: bsdutils debuginfod dwz iproute2

# shellcheck source=tests/lib/debug-forms.sh
source "$TOP/tests/lib/debug-forms.sh"

setup() {
	build_served
	mkdir unknown && (cd unknown && parcel gcc -O1 && strip parcel)
}

test_debug_file_and_dwz_file_are_fetched_only_on_request() {
	serve_debug_info "$FIXTURES/served"
	DEBUGINFOD_URLS='' probe_fails 'DEBUGINFOD_URLS can also bring it' -x "$FIXTURES/unserved" -D 'ship count'
	[[ ! -e cache ]] || fail 'debuginfod was used without DEBUGINFOD_URLS'
	probe -x "$FIXTURES/unserved" -D 'ship count'
	expect_contains "$out" ":$(entry_offset "$FIXTURES/served/twin" ship) count=%si:s32"
	cmp "cache/$(build_id "$FIXTURES/served/common")/debuginfo" "$FIXTURES/served/common"
}

test_unknown_build_and_unreachable_server() {
	serve_debug_info "$FIXTURES/served"
	probe_fails " debuginfod at $DEBUGINFOD_URLS" -x "$FIXTURES/unknown/parcel" -D 'ship count'
	DEBUGINFOD_URLS=http://127.0.0.1:8003 probe_fails 'Failed to download from debuginfod at http://127.0.0.1:8003' \
		-x "$FIXTURES/unserved" -D 'ship count'
}

# The server still sees the sources, and perf does not.
test_sources() {
	serve_debug_info "$FIXTURES/served" "$FIXTURES/served/parcel.c"
	# shellcheck disable=SC2016
	out=$(./inside unshare --mount sh -c 'mount -t tmpfs empty "$0" && exec "$@"' "$FIXTURES/served" \
		"$TOP/perf" probe -x "$FIXTURES/unserved" -L ship)
	expect_contains "$out" 'stamp(parcel->next);'
}

test_progress_while_the_server_is_slow() {
	local client
	serve_debug_info "$FIXTURES/served"
	kill -STOP "$server"
	TERM=xterm script -qfec "$PERF probe -x $FIXTURES/unserved -D ship" screen >/dev/null &
	client=$!
	until grep -qs Downloading screen; do
		kill -0 $client || fail 'no progress was shown'
		sleep 0.2
	done
	kill -CONT "$server"
	wait $client
}

test_running_kernel() {
	mkdir -p served sys/kernel
	# A small file stands in for its vmlinux.
	(cd served && gcc -g -O2 -nostdlib -static -Wl,-e,_stext,--build-id,--defsym=_text=many -o vmlinux.debug "$SOURCES/arguments.c")
	objcopy --dump-section .note.gnu.build-id=sys/kernel/notes served/vmlinux.debug copy
	serve_debug_info "$PWD/served"
	PERF_PROBE_SYSFS=$PWD/sys probe -D 'many b'
	expect_equal "$out" 'p:probe/many _text+0 b=%si:s64'
}
