# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Versions, IFUNCs, aliases, and the files that a process really runs.
# kernels: amd64-nodebug ppc64el-6.1 arm64-6.1
# needs: libc6-dbg

# shellcheck source=tests/lib/calls.sh
source "$TOP/tests/lib/calls.sh"

setup() {
	build_versions
	"$(compiler_prefix "$ARCH")strip" -o stripped.so libversions.so.1
}

# start_waiting COMMAND...: runs it until it waits at ./gate, and sets $pid.
start_waiting() {
	mkfifo gate
	exec 8<>gate
	"$@" "$PWD/gate" >log 8>&- &
	pid=$!
	until [[ /proc/$pid/fd/3 -ef gate ]]; do
		kill -0 "$pid"
		sleep 0.2
	done
}

finish_traced() {
	: >$TRACEFS/trace
	switch_probes 1
	echo >&8
	wait "$pid"
	switch_probes 0
	cat $TRACEFS/trace >trace
}

test_versions_ifunc_and_alias() {
	probe -x "$FIXTURES/libversions.so.1" -a 'greet times' -a 'first=greet@LIB_1 times' \
		-a 'second=greet@@LIB_2 times' -a 'sum count' -a 'reserve bytes'
	traced "$FIXTURES/user"
	expect_calls greet greet@LIB_1 greet@LIB_2
	expect_calls first greet@LIB_1
	expect_calls second greet@LIB_2
	expect_calls sum sum
	expect_calls reserve reserve
}

test_stripped_library_in_a_folder_that_tracefs_cannot_spell() {
	mkdir 'my #1 folder'
	cp "$FIXTURES/user" 'my #1 folder'
	cp "$FIXTURES/stripped.so" 'my #1 folder/libversions.so.1'
	probe -x 'my #1 folder/libversions.so.1' -a 'first=greet\@LIB_1' -a sum -a sum%return
	traced 'my #1 folder/user'
	expect_call_count first greet@LIB_1
	expect_call_count sum sum
	expect_call_count sum__return sum
	probe -l
	expect_contains "$out" " in $PWD/my #1 folder/libversions.so.1)"
}

# The program's start and its printing add a few calls.
test_libc_by_name() {
	local name count
	probe -x libc -a 'malloc bytes:u64' -a memcpy -a strlen -a memset
	traced "$FIXTURES/user"
	expect_equal "$(hit_values malloc user | grep -cx bytes=12345)" "$(logged rounds)"
	for name in memcpy strlen memset; do
		count=$(hit_values $name user | wc -l)
		((count >= $(logged rounds) && count < 2 * $(logged rounds))) || fail "$name was hit $count times"
	done
}

test_process_in_another_mount_namespace() {
	mkdir private
	# shellcheck disable=SC2016
	start_waiting unshare -m bash -c '"$0" mount -t tmpfs private private && cp "$1"/{user,libversions.so.1} private &&
		ln -s "$PWD/private/libversions.so.1" private/link && exec private/user "$2"' \
		"$(kernel_root "$KERNEL")/bin/busybox" "$FIXTURES"
	probe -p "$pid" -a use_libc -a 'sum count'
	probe --target-ns "$pid" -x "$PWD/private/link" 'greet times'
	probe -l
	expect_contains "$out" "(on use_libc@$SOURCES/versions-user.c in /proc/$pid/root$PWD/private/user)"
	finish_traced
	expect_hits use_libc "$(logged rounds)"
	expect_calls sum sum
	expect_calls greet greet@LIB_1 greet@LIB_2
}

test_replaced_file() {
	cp "$FIXTURES"/{user,libversions.so.1} .
	start_waiting ./user
	probe -x libversions.so.1 before=sum
	cp --remove-destination "$FIXTURES/libversions.so.1" .
	probe -x libversions.so.1 after=sum
	probe -p "$pid" -x versions running=sum
	expect_contains "$err" 'has since been replaced or removed'
	probe -l
	expect_equal "$(awk '/\[stale: the file has been replaced\]$/ { print $1 }' <<<"$out" | uniq)" probe_libversions:before
	finish_traced
	expect_call_count before sum
	expect_call_count running sum
	expect_hits after 0
}
