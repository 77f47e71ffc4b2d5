# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2016 # $params is for perf
# How --trace shows the library types of C++, Rust and Go, against the programs' own logs.
# kernels: amd64-nodebug amd64-sid
# needs: g++ clang libc++-dev libc++abi-dev rustc golang-go

# shellcheck source=tests/lib/readable.sh
source "$TOP/tests/lib/readable.sh"

setup() {
	g++ -std=c++17 -g -O2 -o gcc "$SOURCES/readable.cc"
	clang++ -std=c++17 -g -O1 -o clang "$SOURCES/readable.cc"
	clang++ -std=c++17 -g -O1 -stdlib=libc++ -fstandalone-debug -o libcxx "$SOURCES/readable.cc"
	g++ -std=c++17 -g -O2 -o classes_gcc "$SOURCES/classes.cc"
	clang++ -std=c++17 -g -O2 -o classes_clang "$SOURCES/classes.cc"
	gcc -g -fsanitize=address -o late "$SOURCES/late-parameters.c"
	"${RUSTC:-/usr/bin/rustc}" -g -O -o rust "$SOURCES/readable.rs"
	GOCACHE=$CACHE/go CGO_ENABLED=0 go build -o go "$SOURCES/readable.go"
}

check_cxx() {
	trace_program "$1" 'handle r.path r.ids r.words r.user r.owner r.limit' 'lookup key'
	expect_as_logged handle lookup
}

test_libstdcxx() { check_cxx gcc; }
test_libstdcxx_with_strings_that_are_only_declared() { check_cxx clang; }
test_libcxx() { check_cxx libcxx; }

# expect_classes NAME SPEC
expect_classes() {
	local compiler
	for compiler in gcc clang; do
		trace_program "classes_$compiler" "$2"
		out=${out//%return/}
		expect_as_logged "$1"
	done
}

test_pointers_move_between_a_class_and_its_base() {
	expect_classes convert 'convert up=((Right *)both)->right down=((Both *)right)->own past=((Left *)dynamic)->left same=both == right null=!(Right *)none chosen=(none ? right : both)->right'
}

test_a_class_whose_address_is_passed_on_the_stack() { expect_classes crowded 'crowded owned.number'; }
test_parameters_in_memory_are_at_the_return_as_they_were_passed() { expect_classes change 'change%return $params'; }

test_a_filter_at_the_return_sees_parameters_as_they_were_passed() {
	trace_program classes_gcc change%return --filter 'large.first == 6 && owned.number == 5'
	expect_contains "$out" 'change%return()'
}

test_a_pointer_to_its_own_type_leaves_room_for_later_members() { expect_classes show 'show chain'; }
test_a_function_with_a_bare_symbol_in_a_namespace_hits_once() { expect_classes unmangled 'unmangle? n'; }

test_parameters_that_reach_their_places_late() {
	ASAN_OPTIONS=detect_leaks=0 trace_program late 'taken n' 'foreign a b'
	expect_as_logged taken foreign
}

test_a_rust_function_without_a_result_shows_none() {
	trace_program rust --calls readable::handle
	expect_contains "$out" 'handle()  '
	expect_lacks "$out" ' = '
}

test_filters_on_variants_and_nil() {
	trace_program rust 'readable::handle r.path' --filter 'r.limit == Some && r.tag == None && r.command != Get'
	expect_equal "$(shown handle)" 'path="XX"'
	trace_program go 'main.report err' --filter 'err == nil'
	expect_equal "$(shown report)" 'err=nil'
}

test_rust() {
	trace_program rust 'readable::handle r.path r.ids r.limit r.tag r.command r.outcome' \
		'readable::lookup $params'
	sed -i 'y/[]/{}/; s/{ id: \([0-9]*\) }/{id = \1}/' log
	expect_as_logged handle lookup
	trace_program rust --calls readable::lookup 'readable::gives_*'
	expect_equal "$(sed -n 's/.* = \(.*\)  .*/\1/p' <<<"$out")" "$(logged result)"
}

test_go() {
	trace_program go 'main.handle $params' 'main.report err'
	expect_as_logged handle report
}
