# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# C++ with an explicit "this" or constraints, which libiberty demangles in part or not at all.
# needs: g++

total=_ZNH4shop4Cart5totalERKS0_i twice=_ZN4shop5twiceIiQ5SmallIT_EEES1_S1_ thrice=_ZN4shop6thriceITk5SmalliEET_S1_

setup() {
	g++ -g -O2 -o program "$SOURCES/new-mangling.cc"
	objcopy --redefine-sym $total=$total.isra.0 program cloned
	strip -g -o bare program
}

offsets() { awk '{ sub(/.*:/, "", $2); print $2 }' <<<"$out"; }

test_found_by_the_name_in_dwarf() {
	local file name
	for file in program cloned; do
		for name in total shop::Cart::total 'Cart::total(shop::Cart const&, int)' $total; do
			probe -x "$FIXTURES/$file" -D "$name price"
			expect_contains "$out" ":$(entry_offset "$FIXTURES/program" $total) price=%si:s32"
		done
	done
	probe -x "$FIXTURES/program" -D shop::twice
	expect_equal "$(offsets)" "$(entry_offset "$FIXTURES/program" $twice)"
}

test_the_symbol_stands_for_the_inlined_copy_too() {
	local name
	for name in thrice $thrice; do
		probe -x "$FIXTURES/program" -D "$name"
		expect_equal "$(offsets | wc -l)" 2
		expect_contains "$(offsets)" "$(entry_offset "$FIXTURES/program" $thrice)"
	done
}

test_what_is_listed_is_accepted() {
	local file name names
	probe -x "$FIXTURES/cloned" -F 'shop*'
	expect_matches "$out" $'^shop::Cart::total\nshop::thrice(<int>)?\nshop::twice(<int>)?$'
	for file in program cloned bare; do
		probe -v -x "$FIXTURES/$file" -F '*shop*'
		mapfile -t names <<<"$out"
		expect_equal ${#names[@]} 3
		for name in "${names[@]}"; do probe -x "$FIXTURES/$file" -D "$name"; done
	done
}
