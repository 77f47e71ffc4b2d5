# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Versions, IFUNCs and aliases, against the program's own log.
# kernels: amd64-nodebug ppc64el-6.1 arm64-6.1
# needs: libc6-dbg

# shellcheck source=tests/lib/calls.sh
source "$TOP/tests/lib/calls.sh"

setup() {
	build_versions
	"$(compiler_prefix "$ARCH")strip" -o stripped.so libversions.so.1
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
	probe -x 'my #1 folder/libversions.so.1' -a 'first=greet\@LIB_1' -a sum -a sum%return --uretprobe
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
	probe --no-inlines -x libc -a 'malloc bytes:u64' -a memcpy -a strlen -a memset
	traced "$FIXTURES/user"
	expect_equal "$(hit_values malloc user | grep -cx bytes_u64=12345)" "$(logged rounds)"
	for name in memcpy strlen memset; do
		count=$(hit_values $name user | wc -l)
		((count >= $(logged rounds) && count < 2 * $(logged rounds))) || fail "$name was hit $count times"
	done
}
