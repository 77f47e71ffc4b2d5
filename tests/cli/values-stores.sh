# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2016
# Memory that the probed function itself stores to, as gcc and clang compile tests/fixtures/stores.c.
# needs: clang g++ gcc-aarch64-linux-gnu gcc-powerpc64le-linux-gnu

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

test_source_does_not_confirm_a_store_that_is_lost() {
	local compiler
	for compiler in gcc clang; do
		build $compiler -O2
		probe_fails "$UNCHECKED" -x stores.so -D "$(at between_steps) cursor->at"
		probe_fails "$UNCHECKED" -x stores.so -D "$(at after_reset) cursor->at"
		probe_fails "$UNCHECKED" -x stores.so -D "$(at after_pointer) cursor->at"
		probe_fails "$UNCHECKED" -x stores.so -D "$(at after_element) numbers[1]"
		expect_given -D "$(at after_pointer) cursor->end" end
	done
}

test_global_that_a_loop_keeps_in_a_register() {
	local compiler
	for compiler in gcc clang aarch64-linux-gnu-gcc powerpc64le-linux-gnu-gcc; do
		build $compiler -O2
		probe_fails "$UNCHECKED" -x stores.so -D "$(at sum) total"
		expect_given -D "$(at between_steps) total" total
	done
}

test_global_that_is_reached_through_the_got() {
	local compiler
	for compiler in gcc clang aarch64-linux-gnu-gcc powerpc64le-linux-gnu-gcc; do
		build $compiler -O2
		probe_fails "$UNCHECKED" -x stores.so -D "$(at exported) exported"
		expect_given -D "$(at between_steps) exported" exported
	done
	build gcc -O2
	probe_fails "$UNCHECKED" -x stores.so -D "$(at imported) imported"
	expect_given -D "$(at imported) exported" exported
}

test_global_of_a_module() {
	gcc -O2 -g -c -fno-pic -o stores.ko "$SOURCES/stores.c"
	probe_fails "$UNCHECKED" -m ./stores.ko -D "$(at sum) total"
	probe_fails "$UNCHECKED" -m ./stores.ko -D "$(at imported) imported"
	probe -m ./stores.ko -D "$(at between_steps) total"
	expect_contains "$out" ' total='
}

test_store_that_is_dropped_before_free() {
	local compiler
	for compiler in gcc clang; do
		build $compiler -O2
		expect_lacks "$(objdump --disassemble=release stores.so)" '$0x3,'
		probe_fails "$UNCHECKED" -x stores.so -D "$(at release) cursor->at"
		expect_given -D "$(at release) cursor->end" end
	done
}

test_store_that_is_dropped_across_a_harmless_call() {
	local compiler
	for compiler in gcc clang; do
		build $compiler -O2
		expect_lacks "$(objdump --disassemble=reset_around_call stores.so)" '$0x3,('
		probe_fails "$UNCHECKED" -x stores.so -D "$(at before_leaf) cursor->at"
		probe_fails "$UNCHECKED" -x stores.so -D "$(at after_leaf) cursor->at"
		expect_given -D "$(at after_leaf) cursor->end" end
	done
}

test_result_of_a_call_whose_store_is_dropped() {
	local compiler
	for compiler in gcc clang; do
		build $compiler -O2
		probe_fails "$UNCHECKED" -x stores.so -D "$(at amend) cursor->at"
		expect_given -s /dev/null -D "$(at after_call) cursor->at" at
	done
}

test_store_with_no_base_register() {
	gcc -O2 -g -fno-pic -no-pie -nostdlib -Wl,--unresolved-symbols=ignore-all,-e,0 -o stores.so "$SOURCES/stores.c"
	probe_fails "$UNCHECKED" -x stores.so -D "$(at table) table[1]"
	expect_given -D "$(at own) table[1]" table
	probe --trace -n --engine bpf -x stores.so "$(at own) own_total total"
	expect_contains "$err" 'own_total may be wrong'
	expect_lacks "$err" ' total may be wrong'
}

test_constant_that_inlined_calls_have_stepped() {
	build clang -O2
	probe_fails "$UNCHECKED" -x stores.so -D "$(at lent) at"
	probe_fails "$UNCHECKED" -x stores.so -s /dev/null -D "$(at lent) kept"
	expect_given -D "$(at lent) kept" kept
}

test_constant_that_inlined_calls_have_stepped_by_reference() {
	sed -e 's/int \*at, unsigned/int \&at, unsigned/; s/(\*at)++/at++/; s/bytes, &at/bytes, at/; s/_Thread_local/thread_local/' "$SOURCES/stores.c" >stores.cc
	clang++ -O2 -g -shared -fPIC -o stores.so stores.cc
	probe_fails "$UNCHECKED" -x stores.so -D "stores.cc:$(line_of stores.cc @lent) at"
}

test_implicit_member_is_an_assignment_too() {
	cat >member.cc <<-'END'
		struct cursor { long at; void move(long a); };
		void cursor::move(long a) {
			at = 0;
			a *= a;
			at = a;
		}
	END
	g++ -O2 -g -shared -fPIC -o member.so member.cc
	probe_fails "$UNCHECKED" -x member.so -D 'member.cc:4 this->at'
}

test_filter_does_not_test_memory_that_is_in_doubt() {
	build gcc -O2
	probe_fails 'The filter needs a value' -x stores.so --trace -n --engine bpf "$(at overwrite)" --filter 'cursor->at == 0'
	probe -x stores.so --trace -n --engine bpf "$(at first)" --filter 'cursor->at == 0'
}
