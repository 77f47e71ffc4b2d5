# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# The less usual ways in which perf-probe(1) lets a target or a place be named.
# needs: systemtap-sdt-dev

# shellcheck source=tests/lib/pieces.sh
source "$TOP/tests/lib/pieces.sh"

test_absolute_path_as_the_first_word() {
	build_program program
	build_module module.ko
	probe "$PWD/program" plain number
	expect_equal "$(<tracefs/uprobe_events)" "p:probe_program/plain $PWD/program:$(entry_offset program plain) number=%di:s32"
	probe -D plain "$PWD/module.ko"
	expect_equal "$out" 'p:probe/plain pie_ces:plain+0'
}

test_special_characters_in_a_file_name() {
	local point
	echo 'int main(void) { return 0; }' | tee a+b.c >'c=d@e;f:g.c'
	gcc -g -O2 -o plus a+b.c
	gcc -g -O2 -o others c=*.c
	for point in 'a\+b.c:1' 'main@a\+b.c' '"a+b.c":1' 'a\+b.c;*main*'; do
		probe -x ./plus -D "$point"
		expect_matches "$out" ":$(entry_offset plus main)\$"
	done
	for point in a+b.c:1+1 'a\+b.c' main@a+b.c; do
		probe -x ./plus -L "$point"
		expect_contains "$out" "$(<a+b.c)"
	done
	for point in 'c\=d\@e\;f\:g.c:1' "main@'c=d@e;f:g.c'"; do
		probe -x ./others -D "$point"
		expect_matches "$out" ":$(entry_offset others main)\$"
	done
}

test_variables_at_a_marker() {
	gcc -g -O2 -o markers "$SOURCES/markers.c"
	probe -x ./markers -V %sdt_shop:sizes
	expect_contains "$out" $'short int\ts'
	probe -x ./markers -D '%sdt_shop:sizes s'
	expect_matches "$out" ' arg2=%si:s16 .* s=%si:s16$'
}
