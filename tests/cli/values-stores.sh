# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Memory that the probed function itself stores to, as gcc and clang compile tests/fixtures/stores.c.

UNCHECKED='neither the code nor the source confirms'

build() { "$@" -g -shared -fPIC -o stores.so "$SOURCES/stores.c"; }
at() { echo "stores.c:$(line_of "$SOURCES/stores.c" "@$1")"; }

# expect_given ARGUMENT... FIELD
expect_given() {
	probe -x stores.so "${@:1:$#-1}"
	expect_contains "$out" " ${*: -1}="
}

test_unoptimized_memory_is_in_step() {
	build gcc -O0
	expect_given -D "$(at fill) number" number
	expect_given -D "$(at set) cursor->at" at
	expect_given -s /dev/null -D "$(at overwrite) cursor->at" at
}

test_line_that_begins_behind_its_own_call() {
	build gcc -O2
	probe_fails "$UNCHECKED" -x stores.so -D "$(at fill) number"
	expect_given -D "$(at look) number" number
}

test_line_that_begins_behind_its_own_store() {
	build gcc -O2
	probe_fails "$UNCHECKED" -x stores.so -D "$(at set) cursor->at"
	expect_given -D "$(at set) cursor->end" end
}

test_source_shows_whether_a_store_is_dropped() {
	local compiler
	for compiler in gcc clang; do
		build $compiler -O2
		probe_fails "$UNCHECKED" -x stores.so -D "$(at overwrite) cursor->at"
		probe_fails "$UNCHECKED" -x stores.so -s /dev/null -D "$(at first) cursor->at"
		expect_given -D "$(at first) cursor->at" at
	done
}

test_filter_does_not_test_memory_that_is_in_doubt() {
	build gcc -O2
	probe_fails 'The filter needs a value' -x stores.so --trace -n --engine bpf "$(at overwrite)" --filter 'cursor->at == 0'
	probe -x stores.so --trace -n --engine bpf "$(at first)" --filter 'cursor->at == 0'
}
