# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Commands and --from files as they come off a web page.

# shellcheck source=tests/lib/pieces.sh
source "$TOP/tests/lib/pieces.sh"

setup() { build_program program; }

program=$FIXTURES/program
no_break=$'\xc2\xa0' zero_width=$'\xe2\x80\x8b' en_dash=$'\xe2\x80\x93' opening=$'\xe2\x80\x98' closing=$'\xe2\x80\x99'

test_every_space_is_a_space() {
	local space wanted
	wanted="p:probe_program/plain $program:$(entry_offset "$program" plain) number=%di:s32"
	for space in "$no_break" $'\xe2\x80\xaf' $'\xe2\x80\x89' $'\xe3\x80\x80' "$zero_width " $' \xef\xbb\xbf'; do
		probe -x "$program" -D "${space}plain${space}number$space"
		expect_equal "$out" "$wanted"
		printf '%s\n' "$space" "$space# a comment" "plain${space}number$space# another" >specs
		probe -x "$program" --trace -n --from specs
		expect_equal "${out#* }" "${wanted#* }"
		probe -x "$program" -F "plain$space|${space}plain"
		expect_equal "$out" plain
		probe -x "$program" -L "${space}plain:0+1$space"
		expect_contains "$out" ' plain('
	done
	probe -x "$program" -D "pl${zero_width}ain num"$'\xc2\xad'ber
	expect_equal "$out" "$wanted"
}

test_quotes_and_backslashes_keep_such_a_space() {
	local name="a${no_break}b.c" point
	echo 'int main(void) { return 0; }' >"$name"
	gcc -g -O2 -o spaced "$name"
	for point in "\"$name\":1" "a\\${no_break}b.c:1" "main;\"int${no_break}main*\""; do
		probe -x ./spaced -D "$point"
		expect_matches "$out" ":$(entry_offset spaced main)\$"
	done
}

test_other_characters_are_named() {
	probe_misused 'a typographic quote, U+2018' -x "$program" "${opening}plain" "number$closing"
	probe_misused 'a typographic dash, U+2013' -D plain "${en_dash}x" "$program"
	probe_fails 'space, U+00A0' -x "$program$no_break-D" plain
	probe_misused 'a typographic quote, U+2018' -x "$program" -F "${opening}pl*$closing"
	printf '%s\n' plain "plain request$en_dash>path" >specs
	run_perf 1 probe -x "$program" -n --from specs
	expect_contains "$err" 'line 2 of specs'
	expect_contains "$err" 'a typographic dash, U+2013'
}
