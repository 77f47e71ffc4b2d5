# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Probes on every line of a program, against the counts that its build with --coverage keeps.
# kernels: amd64-6.1 ppc64el-6.1 arm64-6.1
# needs: clang

setup() {
	gcc --coverage -o counting "$SOURCES/lines.c"
	./counting
	# Only whole statements: gcov counts a line again when a call in it returns to another line.
	gcov -t counting-lines.gcda | awk -F: '$1 + 0 && /\t.*[;{)]$/ && !/clamp\(|\t +use/ { print $2 + 0, $1 + 0 }' >passes
	$CC -g -O0 -o unoptimized "$SOURCES/lines.c"
	$CC -g -O2 -o optimized "$SOURCES/lines.c"
	[[ $ARCH != amd64 ]] || clang -g -O2 -o clang "$SOURCES/lines.c"
	$CC -O2 -static -o reader "$SOURCES/reader.c"
}

# check_lines PROGRAM LEAST [LINE...]: each line but those has its count or a warning; LEAST have neither fault.
check_lines() {
	local program=$FIXTURES/$1 number numbers specs=()
	probe -x "$program" -L lines.c
	numbers=$(cut -c1-7 <<<"$out" | awk 'NR == FNR { wanted[$1]; next } $1 in wanted' "$FIXTURES/passes" -)
	for number in $numbers; do
		[[ " ${*:3} " == *" $number "* ]] || specs+=(-a "l$number=lines.c:$number")
	done
	probe -x "$program" "${specs[@]}"
	traced "$program"
	awk -v probed=" ${specs[*]} " -v least="$2" '
		FILENAME == ".stderr" { if (match($0, /hits of lines.c:[0-9]+/)) warned[substr($0, RSTART + 16, RLENGTH - 16)]; next }
		FILENAME == "trace" { if (match($0, / l[0-9]+: /)) hits[substr($0, RSTART + 2, RLENGTH - 4)]++; next }
		!index(probed, ":" $1 " ") || $1 in warned { next }
		hits[$1] == $2 { right++; next }
		{ print "line " $1 ": " hits[$1] + 0 " hits for " $2 " passes"; wrong++ }
		END { print right " right"; exit wrong || right < least }' .stderr trace "$FIXTURES/passes"
}

lines_with() { grep -nF "$@" "$SOURCES/lines.c" | cut -d: -f1 | xargs; }

test_unoptimized() { check_lines unoptimized 65; }

# The outer loop's first turn does nothing, and gcc removes it without a trace.
test_optimized() { check_lines optimized 45 "$(lines_with -e 'j < i' -e 'i == 4')"; }

# clang moves this increment above the "break" before it.
if [[ $ARCH == amd64 ]]; then
	test_clang() { check_lines clang 35 "$(lines_with 'i < n; i++) {')"; }
fi

test_values_at_a_line() {
	probe -x "$FIXTURES/optimized" -a 'jumps;status=use* n'
	traced "$FIXTURES/optimized"
	expect_equal "$(hit_values jumps)" n={0,1,3,4,5,3}
}

# Elsewhere gcc marks this line above the test before it, so its hits come with a warning.
if [[ $ARCH == amd64 ]]; then
	test_values_at_an_inlined_line() {
		probe -x "$FIXTURES/optimized" 'clamp;sink=* value'
		traced "$FIXTURES/optimized"
		expect_equal "$(hit_values clamp | sort | uniq -c | xargs)" '7 value=0 1 value=1 6 value=2 1 value=3 5 value=4'
	}
fi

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
}
