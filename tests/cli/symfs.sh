# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# --symfs: another machine's kernel, modules, debug files and sources, under one folder.
# needs: kmod

# shellcheck source=tests/lib/pieces.sh
source "$TOP/tests/lib/pieces.sh"

# The sources claim to be in /absent/src, so that they can be found only under the root.
setup() {
	local elsewhere=-fdebug-prefix-map=$SOURCES=/absent/src
	build_program program "$elsewhere"
	build_module module.ko "$elsewhere"
	build_vmlinux vmlinux "$elsewhere"
}

before_each() {
	fake_tracefs
	mkdir -p root/{absent/src,boot,usr/bin,usr/lib/debug/usr/bin}
	cp "$SOURCES"/pieces* root/absent/src/
}

plain_line=$(line_of "$SOURCES/pieces.c" ' plain(')

expect_source() {
	probe "$@" -L plain
	expect_contains "$out" "root/absent/src/pieces.c:0>"
	expect_contains "$out" "$(sed -n "${plain_line}p" "$SOURCES/pieces.c")"
}

test_program_with_its_debug_file_and_sources() {
	local root
	objcopy --strip-debug "$FIXTURES/program" root/usr/bin/program
	cp "$FIXTURES/program" root/usr/lib/debug/usr/bin/
	probe_fails 'no debug info' -x root/usr/bin/program -D 'plain number'
	for root in root root/ "$PWD/root"; do
		probe --symfs "$root" -x root/usr/bin/program -D 'plain number'
		expect_equal "$out" "p:probe_program/plain $PWD/root/usr/bin/program:$(entry_offset "$FIXTURES/program" plain) number=%di:s32"
		expect_source --symfs "$root" -x root/usr/bin/program
	done
}

test_sources_for_a_pattern() {
	probe_fails /absent/src/pieces.c -x "$FIXTURES/program" -D 'pieces.c;"*plain(int*"'
	probe --symfs root -x "$FIXTURES/program" -D 'pieces.c;"*plain(int*"'
	expect_contains "$out" ":$(entry_offset "$FIXTURES/program" plain)"
}

test_source_option_comes_first() {
	mkdir mine
	sed "${plain_line}s|\$| /* mine */|" "$SOURCES/pieces.c" >mine/pieces.c
	probe --symfs root -s mine -x "$FIXTURES/program" -L plain
	expect_contains "$out" '/* mine */'
}

test_kernel_and_module() {
	load_module "$FIXTURES/module.ko"
	expect_source --symfs root -m pie_ces
	cp "$FIXTURES/vmlinux" root/boot/vmlinux-1.0
	probe --symfs root -D 'plain number'
	expect_equal "$out" "p:probe/plain _text+$(($(symbol_entry root/boot/vmlinux-1.0 plain) - $(symbol_address root/boot/vmlinux-1.0 rarely))) number=%di:s32"
	expect_source --symfs root
}
