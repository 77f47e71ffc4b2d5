# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2016 # $params is for perf
# What a variable's name means in C++. Operands are expected from the ABI and from nm.
# needs: clang g++

setup() { g++ -std=c++17 -g -O1 -o scopes "$SOURCES/scopes.cc"; }

program=$FIXTURES/scopes

expect_operands() {
	probe -x "$program" -D "$1"
	expect_equal "$(cut -d' ' -f3- <<<"$out")" "$2"
}

# expect_global FUNCTION NAME SYMBOL
expect_global() {
	local address
	address=$(nm -C "$program" | awk -v name="$3" '$3 == name { print $1 }')
	probe -x "$program" -D "$1 value=$2"
	expect_equal "${out#* * }" "value=$(from_ip "$program" "$out" "0x$address"):s32"
}

test_nearer_names_hide_globals() {
	expect_global census made Counted::made
	expect_global borrow stock north::stock
	expect_global main stock stock
}

test_a_lambda_has_the_names_of_the_function_around_it() {
	local drill='drill::{lambda()#1}::operator()' read='read::{lambda()#1}::operator()'
	expect_global "$drill" stock south_pole::stock
	expect_global "$drill" depth 'south_pole::drill()::depth'
	expect_operands "$read stock" 'stock=+0(%di):s32'
	probe_fails 'several variables have that name' -x "$program" -D "$read depth"
}

test_lost_variable_hides_another_only_until_its_block_ends() {
	local source=$SOURCES/lost-block.c
	clang -g -O2 -shared -fPIC -o lost.so "$source"
	probe_fails 'several variables have that name' -x lost.so -D "lost-block.c:$(line_of "$source" 'use(0)') shade"
	probe -x lost.so -D "lost-block.c:$(line_of "$source" 'use(count)') shade"
	expect_matches "$out" ' shade=%(bx|r1[2-5]):s64' # it outlasts a call
}

test_qualified_names() {
	expect_global census ::made made
	expect_global borrow ::stock stock
	expect_global main north::stock north::stock
	expect_global main north::level north::v1::level
	expect_global main Item::made Counted::made
	probe -x "$program" -D 'main north::stock:u16'
	expect_matches "$out" ' stock_u16=[^ ]*:u16$'
	probe_fails "Failed to find 'south::stock'" -x "$program" -D 'main south::stock'
}

test_lambda_sees_captures_and_members() {
	expect_operands 'visit::{lambda(int)#1}::operator() count step turn' \
		'count=+8(+0(%di)):s32 step=+8(%di):s32 turn=%si:s32'
}

test_lambda_is_probed_where_inlined_too() {
	probe -x "$program" --explain 'relay::{lambda(int)#1}::operator()'
	expect_matches "$out" ' at relay\+[0-9]'
	expect_matches "$out" ' at [^ ]*operator\(\)\+0'
	probe -x "$program" -D 'operator()'
	expect_lacks "$err" 'shares code'
}

test_parameter_pack() { expect_operands 'sum $params' 'first=%di:s32 args_0=%si:s64 args_1=%dx:s16'; }

test_unsigned_enum_never_reads_as_negative() {
	expect_operands 'classify $params' 'small=%di:s8 large=%si:u8 handle=%dx:u32'
}
