# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# needs: clang
# A pattern accounts for every line that it matches. Hits are counted in tests/live/patterns.sh.

setup() { $CC -g -o verdicts "$SOURCES/verdicts.c"; }

program=$FIXTURES/verdicts

# absent BASE: the two lines that are not compiled, counted from line BASE.
absent() {
	local before
	before=$(line_of "$SOURCES/verdicts.c" '#ifdef ABSENT')
	echo "$((before + 1 - $1)) and $((before + 2 - $1))"
}

test_lines_without_code_are_named() {
	local warning
	warning="Warning: 2 of the 4 lines that match 'VERDICT*' have no code, and so no probe:"
	probe -x "$program" -D 'verdicts.c;VERDICT*'
	expect_equal "$err" "$warning verdicts.c:$(absent 0)."
	expect_equal "$(wc -l <<<"$out")" 2
	warning+=" judge:$(absent "$(line_of "$SOURCES/verdicts.c" 'void judge')")."
	probe -x "$program" --trace -n 'judge;VERDICT*'
	expect_equal "$err" "$warning"
	probe -x "$program" -q --json -D 'judge;VERDICT*'
	expect_contains "$out" "\"$warning\""
}

test_nothing_is_said_if_all_lines_have_code() {
	probe -x "$program" -D 'judge;if(*'
	expect_equal "$err" ''
}

test_no_line_has_code() {
	probe_fails "The 2 lines that match '#*' have no code: judge:4 and 7." -x "$program" -D 'judge;#*'
	expect_lacks "$err" 'not found'
	probe_fails "The line that matches '#endif' has no code: judge:7." -x "$program" -D 'judge;#endif'
	expect_contains "$err" 'The nearest lines that do are judge:3 and judge:8.'
}

test_an_edited_file_is_refused() {
	local compiler
	for compiler in gcc 'clang -gdwarf-4' clang; do
		cp "$SOURCES/verdicts.c" .
		$compiler -g -o verdicts verdicts.c
		probe -x verdicts -D 'judge;if(*'
		sed -i '1i /* one */\n/* two */' verdicts.c
		probe_fails 'verdicts.c is not the source that' -x verdicts -D 'judge;if(*'
	done
}

# With a checksum, neither the file's age nor the place of its lines decides.
test_the_checksum_decides() {
	cp "$SOURCES/verdicts.c" .
	clang -g -gdwarf-5 -o verdicts verdicts.c
	touch -d tomorrow verdicts.c
	probe -x verdicts -D 'judge;if(*'
	echo '/* note */' >>verdicts.c
	touch -d yesterday verdicts.c
	probe_fails 'verdicts.c is not the source that' -x verdicts -D 'judge;if(*'
}
