# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Values for which the obvious reading of the debug info is not the program's.
# kernels: amd64-6.1
# needs: g++ clang rustc

setup() {
	local compiler box='struct Box { static inline int made = 5, spare = 6; static int sold;
		static const int limit = 9; void show(), other(); };'
	printf '%s\n' "$box" 'int sold = 1; void Box::show() { __builtin_printf("show made=%d sold=%d limit=%d\n", made, sold, limit); }' >show.cc
	echo "$box"' int Box::sold = 2; int main() { Box::made += 37; Box::spare++; Box().show(); }' >main.cc
	for compiler in g++ clang++; do $compiler -std=c++17 -g -O2 -o "box-$compiler" show.cc main.cc; done
	printf '%s\n' '__attribute__((noinline)) void sink(long v) { asm volatile("" :: "r"(v)); }' \
		'int bump(int z)' '{' 'sink(z);' 'return z + 2;' '}' \
		'int (*volatile call)(int) = bump; int main(void) { return call(-9) != -7; }' >bump.c
	gcc -g -O2 -o bump bump.c
	clang -o inlined-prologue "$SOURCES/inlined-prologue.S"
	"${RUSTC:-/usr/bin/rustc}" -g -o variants "$SOURCES/variants.rs"
}

# "made" has its initial value in the debug info, and "sold" a global namesake.
test_static_members() {
	local program
	for program in "$FIXTURES"/box-{g,clang}++; do
		probe -x "$program" 'show=Box::show made sold limit'
		traced "$program"
		expect_equal "$(hit_values show)" "$(logged show)"
		probe -d '*'
	done
	probe -x "$program" 'show=Box::show spare'
	traced "$program"
	expect_equal "$(hit_values show)" spare=7
}

test_parameter_that_is_widened_in_its_register() {
	expect_contains "$(objdump --disassemble=bump "$FIXTURES/bump")" 'movslq %edi,%rdi'
	probe -x "$FIXTURES/bump" 'bump:2 z'
	traced "$FIXTURES/bump"
	expect_equal "$(hit_values bump_L2)" z=-9
}

test_inlined_copy_that_opens_by_storing_its_parameters() {
	probe -x "$FIXTURES/inlined-prologue" 'add n'
	traced "$FIXTURES/inlined-prologue"
	expect_equal "$(hit_values add)" n=42
	probe_fails 'copied to after this address' -x "$FIXTURES/inlined-prologue" -D 'add n %ax'
}

test_rust_enums_are_refused() {
	local member
	for member in flag limit limit.Some outcome quota.cap; do
		probe_fails 'it is an enum that holds data' -x "$FIXTURES/variants" -D "serve request.$member"
	done
}

# advice_for STRING: the arguments that are offered instead, for 2 bytes.
advice_for() {
	probe_fails 'ends in no NUL' -x "$FIXTURES/variants" -D "serve $1:string"
	sed -n "s/.*'\(.*\)\[16\]'.*/\1[2]/p" <<<"$err" | grep . || fail "no advice" "$err"
}

test_rust_strings_and_vectors() {
	local event
	probe -x "$FIXTURES/variants" -a "path=serve $(advice_for request.path)" -a "label=serve $(advice_for label)" \
		-a 'rest=serve request.ids[2]:u request.quota'
	traced "$FIXTURES/variants"
	for event in path label rest; do expect_equal "$(hit_values $event)" "$(logged $event)"; done
}
