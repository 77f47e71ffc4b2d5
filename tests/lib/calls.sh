# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# For fixtures that log each call as "LABEL NAME=VALUE ...".

# logged_calls LABEL...: the first value of each call that has one of the labels, in order.
logged_calls() {
	awk -v labels=" $* " 'index(labels, " " $1 " ") { print $2 }' log | grep . || fail "the program logged no $*"
}

# expect_calls EVENT LABEL...: one hit for each of those calls, with that value.
expect_calls() { expect_equal "$1: $(hit_values "$1")" "$1: $(logged_calls "${@:2}")"; }

# expect_call_count EVENT LABEL...
expect_call_count() { expect_hits "$1" "$(logged_calls "${@:2}" | wc -l)"; }

# build_versions: libversions.so.1, and ./user, which calls it and libc.
build_versions() {
	$CC -g -O2 -shared -fPIC -o libversions.so.1 "$SOURCES/versions.c" \
		-Wl,-soname,libversions.so.1,--version-script="$SOURCES/versions.map"
	# shellcheck disable=SC2016
	$CC -g -O2 -fno-builtin -o user "$SOURCES/versions-user.c" libversions.so.1 '-Wl,-rpath,$ORIGIN'
}

# check_shapes PROGRAM: every way to name a function of shapes.cc.
check_shapes() {
	probe -x "$1" -a 'scale factor' -a 'solid::scale factor' -a flat::Grid::clear \
		-a 'geometry::Box::area height' -a 'Box::Box initial' -a 'Box::~Box' -a 'rename id' \
		-a 'operator() step' -a 'Box::operator+ step' -a 'operator<<(int) step' \
		-a 'operator[] step' -a 'operator* step' -a 'Box::operator bool' -a 'touch times' \
		-a 'hidden secret' -a 'blend(int) amount' -a 'text=blend(const char *, unsigned long)' \
		-a 'draw size' -a 'string=draw(const std::string &, int) size' \
		-a 'twice value=value:s32' -a 'twice<long> value' -a show -a 'show<int> value' \
		-a 'mangled=_Z4drawi size' -a 'Box::area(int) const%return'
	traced "$1"
	expect_calls scale flat::scale solid::scale
	expect_calls solid_scale solid::scale
	expect_call_count flat_Grid_clear flat::Grid::clear
	expect_calls geometry_Box_area area
	expect_calls Box_Box Box
	expect_call_count Box_destroy_Box '~Box'
	expect_calls rename rename
	expect_calls operator_call 'operator()'
	expect_calls Box_operator_plus 'operator+'
	expect_calls operator_shl_int 'operator<<'
	expect_calls operator_index 'operator[]'
	expect_calls operator_star 'operator*'
	expect_call_count Box_operator_bool bool
	expect_calls touch touch
	expect_calls hidden hidden
	expect_calls blend_int 'blend(int)'
	expect_call_count text 'blend(text)'
	expect_calls draw 'draw(int)' 'draw(text)' 'draw(string)'
	expect_calls string 'draw(string)'
	expect_calls twice 'twice<4>' 'twice<8>'
	expect_calls twice_long 'twice<8>'
	expect_call_count show 'show<4>' 'show<8>'
	expect_calls show_int 'show<4>'
	expect_calls mangled 'draw(int)'
	expect_call_count Box_area_int_const__return area
	probe -d '*'
}
