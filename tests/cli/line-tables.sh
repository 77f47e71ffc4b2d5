# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Programs whose debug info is only a line table, and inlined copies that start on padding.
# needs: clang

setup() {
	local level
	cp "$SOURCES/lines.c" .
	for level in 0 2; do
		clang -g -O$level -o "full$level" lines.c
		clang -gline-tables-only -O$level -o "bare$level" lines.c
	done
}

source=$FIXTURES/lines.c

# The code is the same, and tests/live/lines.sh counts the hits of the full build.
test_lines_are_where_full_debug_info_has_them() {
	local level text wanted
	for level in 0 2; do
		for text in 'int a = use(n)' 'sink ^= 15' 'turn += 2' 'sink += use(30)' '--*left'; do
			probe -x "$FIXTURES/full$level" -D "lines.c:$(line_of "$source" "$text")"
			wanted=${out//full$level/bare$level}
			probe -x "$FIXTURES/bare$level" -D "lines.c:$(line_of "$source" "$text")"
			expect_equal "$out" "$wanted"
		done
	done
}

test_lines_are_listed() {
	local number
	number=$(line_of "$source" 'sink ^= 15')
	probe -x "$FIXTURES/bare2" -L "lines.c:$number+1"
	expect_matches "$out" "$number  .*sink \\^= 15"
}

test_only_doubtful_counts_are_warned_of() {
	probe -x "$FIXTURES/bare2" -D "lines.c:$(line_of "$source" 'table[i] += step')"
	expect_contains "$err" vectorized
	probe -x "$FIXTURES/bare2" -D "lines.c:$(line_of "$source" 'sink += use(30)')"
	expect_equal "$err" ''
}

test_what_is_missing_is_named() {
	probe_fails 'Name its lines as FILE:LINE' -x "$FIXTURES/bare2" -D several_statements:2
	probe_fails 'there is no debug info for' -x "$FIXTURES/bare2" -D "lines.c:$(line_of "$source" 'int a = use(n)') n"
}

test_the_event_has_the_plain_name_of_a_cxx_function() {
	printf 'namespace post {\nint weigh(int grams)\n{\n\treturn grams / 28;\n}\n}\nint main() {}\n' >weigh.cc
	clang -gline-tables-only -o weigh weigh.cc
	probe -x ./weigh -D weigh.cc:4
	expect_matches "$out" '^p:probe_weigh/weigh [^ ]*$'
	expect_matches "$(addr2line -e weigh "${out##*:}")" 'weigh.cc:4'
}

# The instruction after the padding is the head of a loop, so the probe goes to the one before.
test_a_copy_that_starts_on_padding_is_probed_before_it() {
	clang -g -O2 -o padded "$SOURCES/padded-copy.c"
	probe -x ./padded -D count_down
	expect_equal "$out" "p:probe_padded/count_down $PWD/padded:$(file_offset padded "$(address_of padded before_padding)")"
	expect_equal "$err" ''
}

# clang 14 gives "x = x" no code in the second copy.
test_a_line_that_an_unoptimized_copy_lacks_is_warned_of() {
	cat >idle.c <<-'END'
		void note(long x) {}
		static inline __attribute__((always_inline)) void idle(unsigned char x)
		{
			x = x;
			note(x);
		}
		int main(int argc, char **argv)
		{
			__int128 wide = argc;
			idle(argc);
			if (argc > 1) {
				idle(2);
				wide = wide * wide;
			}
			return wide;
		}
	END
	clang -O0 -g -o idle idle.c
	probe -x idle -D idle.c:5
	expect_equal "$(wc -l <<<"$out") $err" '2 '
	probe -x idle -D idle.c:4
	expect_contains "$err" 'may differ from its passes'
}
