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
