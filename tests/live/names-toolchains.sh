# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Other builds of C++, and Rust in both manglings, against the programs' own logs.
# RUSTC names a compiler other than Debian's.
# kernels: amd64-6.1 amd64-sid
# needs: g++ clang rustc

# shellcheck source=tests/lib/calls.sh
source "$TOP/tests/lib/calls.sh"

setup() {
	local rustc=${RUSTC:-/usr/bin/rustc}
	g++ -g -O0 -o shapes-gcc-O0 "$SOURCES/shapes.cc"
	clang++ -g -O0 -o shapes-clang-O0 "$SOURCES/shapes.cc"
	clang++ -g -O2 -o shapes-clang-O2 "$SOURCES/shapes.cc"
	g++ -O0 -fPIC -shared -Dmain=run -o libshapes.so "$SOURCES/shapes.cc"
	strip libshapes.so
	# shellcheck disable=SC2016
	g++ -o shapes-shared -xc++ <(echo 'int run(int, char **); int main() { run(1, 0); }') -L. -lshapes '-Wl,-rpath,$ORIGIN'
	"$rustc" -g -O -o ledger-legacy "$SOURCES/ledger.rs"
	"$rustc" -g -O -Csymbol-mangling-version=v0 -o ledger-v0 "$SOURCES/ledger.rs"
}

test_cxx() {
	local build
	for build in clang-O0 clang-O2; do check_shapes "$FIXTURES/shapes-$build"; done
}

# The deleting destructor calls the other one through the PLT.
test_stripped_cxx_library() {
	probe -x "$FIXTURES/libshapes.so" -a 'Box::~Box' -a Box::Box -a draw
	traced "$FIXTURES/shapes-shared"
	expect_call_count Box_destroy_Box '~Box'
	expect_call_count Box_Box Box
	expect_call_count draw 'draw(int)' 'draw(text)' 'draw(string)'
}

test_only_the_kernels_return_probe_stops_an_exception() {
	probe -x "$FIXTURES/shapes-gcc-O0" 'check%return'
	traced "$FIXTURES/shapes-gcc-O0" throw
	expect_equal "$(logged caught)" value=2
	probe --uretprobe -x "$FIXTURES/shapes-gcc-O0" 'forced=check%return'
	switch_probes 1
	expect_contains "$("$FIXTURES/shapes-gcc-O0" throw 2>&1)" 'terminate called'
}

test_rust() {
	local mangling
	for mangling in legacy v0; do
		probe -x "$FIXTURES/ledger-$mangling" -a 'ledger::books::post number' -a 'Account::deposit amount' \
			-a 'by_trait=Audit::audit year' -a 'by_type=<Account as Audit>::audit year' \
			-a books::carry -a 'carry<i64>' -a stamp
		traced "$FIXTURES/ledger-$mangling"
		expect_calls ledger_books_post post
		expect_calls Account_deposit deposit
		expect_calls by_trait audit
		expect_calls by_type audit
		expect_call_count books_carry 'carry<i32>' 'carry<i64>'
		expect_call_count carry_i64 'carry<i64>'
		expect_call_count stamp stamp
		probe -d '*'
	done
}
