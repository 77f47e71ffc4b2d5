# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Probes on every line of two programs, against the counts that their builds with --coverage keep.
# kernels: amd64-6.1 ppc64el-6.1 arm64-6.1
# needs: clang

# shellcheck source=tests/lines/proof.sh
source "$TOP/tests/lines/proof.sh"

setup() {
	[[ $ARCH == amd64 ]] || LINE_BUILDS=(gcc_O0 gcc_O2)
	prepare_lines "$ARCH" "$SOURCES/lines.c"
	LINE_BUILDS=("${LINE_BUILDS[@]:1}")
	[[ $ARCH != amd64 ]] || prepare_lines "$ARCH" "$TOP/tests/lines/everyday.c"
	cp lines_gcc_O2/program optimized
	$CC -O2 -static -o reader "$SOURCES/reader.c"
}

# Warning of every line would leave none wrong, so most must be right without a warning.
test_every_line_is_right_or_warned_of() {
	local folders name right warned needless
	cd "$FIXTURES" || return
	folders=(*_O?)
	count_hits "${folders[@]}"
	judge_lines "${folders[@]}" >verdicts || true
	# clang peels three turns off the loop around this line, and merges what is left of them.
	expect_equal "$(grep ' hits at ' verdicts | grep -v '^lines_clang_O2: .* sum += clamp')" ''
	expect_equal "$(grep -cE '_O. +[0-9]' verdicts)" ${#folders[@]}
	while read -r name right warned needless _; do
		[[ $name != *_O0 ]] || expect_equal "$needless" 0
		((right >= 3 * (warned + needless) && right >= 6 * needless && right > 50)) || fail "$(cat verdicts)"
	done < <(grep -E '_O. +[0-9]' verdicts)
}

test_values_at_a_line() {
	probe -x "$FIXTURES/optimized" -a 'jumps;status=use* n'
	traced "$FIXTURES/optimized"
	expect_equal "$(hit_values jumps)" n={0,1,3,4,5,3}
}

# The line of clamp() that stores is passed with 0 to 4, and with the even ones again in a loop.
test_values_at_an_inlined_line() {
	probe -x "$FIXTURES/optimized" 'clamp;sink=* value'
	traced "$FIXTURES/optimized"
	hit_values clamp >values
	# Where gcc marks the line above the test before it, the values that fail the test hit too.
	[[ $err != *'may differ from its passes'* ]] || sed -i '/=[0-4]$/!d' values
	expect_equal "$(sort values | uniq -c | xargs)" '7 value=0 1 value=1 6 value=2 1 value=3 5 value=4'
}

# Each of its seven reads passes each of these lines of ksys_read(), the last being its "return".
test_kernel_lines() {
	local number numbers=(2 3 5 6 7 11 14 16) specs=() warnings
	for number in "${numbers[@]}"; do specs+=(-a "ksys_read:$number"); done
	probe "${specs[@]}"
	warnings=$(grep -c 'may differ from its passes' .stderr || true)
	((warnings <= 2)) || fail "$err"
	cp "$FIXTURES/reader" .
	traced ./reader
	for number in "${numbers[@]}"; do
		[[ $err == *"hits of ksys_read:$number may differ"* ]] || expect_hits "ksys_read_L$number" 7 reader
	done
	# Line 7 always follows line 6, but gcc sends a pipe around its test.
	traced cat < <(echo text)
	[[ $err == *'hits of ksys_read:7 may differ'* ]] ||
		expect_hits ksys_read_L7 "$(hit_values ksys_read_L6 cat | wc -l)" cat
}

# On ppc64le, these lines begin with calls and with a load of the mask of interrupts.
test_the_kernel_survives_switching_line_probes() {
	probe -a 'ksys_read:2' -a 'ksys_read:11' -a 'do_exit:5'
	for _ in {1..30}; do
		switch_probes 1
		sleep 0.05
		switch_probes 0
		cat /proc/version >/dev/null
	done
	expect_equal "$(dmesg | grep 'Oops\|WARNING: CPU')" ''
}
