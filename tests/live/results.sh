# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2016 # $retval is for perf
# Results that are not one plain register, against the programs' own logs.
# kernels: amd64-6.1 arm64-6.1 ppc64el-6.1
# needs: g++ clang golang-go

setup() {
	local target
	target=--target=$($CC -dumpmachine)
	GOARCH=${ARCH/ppc64el/ppc64le} GOCACHE=$CACHE/go CGO_ENABLED=0 go build -o results-go "$SOURCES/results.go"
	$CC -g -O2 -fno-exceptions -c -o gcc.o "$SOURCES/results.cc"
	clang++ "$target" -g -O2 -fno-exceptions -w -c -o clang.o "$SOURCES/results.cc"
	clang "$target" -g -O2 -fPIE -c -o dropped.o "$SOURCES/dropped.c"
	$CC -o results-gcc gcc.o
	$CC -o results-clang clang.o
	$CC -o dropped-clang dropped.o
	$CC -g -O2 -o dropped-gcc "$SOURCES/dropped.c"
}

# check_returns PROGRAM PREFIX 'FUNCTION ARGUMENTS'...: each records what is logged under its name.
check_returns() {
	local spec specs=() name
	for spec in "${@:3}"; do specs+=(-a "${spec%% *}=$2${spec/ /%return }"); done
	probe -x "$1" "${specs[@]}"
	traced "$1"
	for spec in "${@:3}"; do
		name=${spec%% *}
		expect_equal "$1 $name: $(hit_values "${name}__return")" "$1 $name: $(logged "$name")"
	done
	probe -d '*'
}

test_structs() {
	local program
	for program in "$FIXTURES"/results-{gcc,clang}; do
		check_returns "$program" '' 'mixed $retval.count' 'pair $retval' 'weighted $retval.id' \
			'large $retval.code $retval.last' 'derived $retval.count $retval.inner.parts[0]' \
			'holder $retval.owner.handle' 'counted $retval.count'
	done
	probe_fails 'floating-point register' -x "$program" -D 'point%return $retval.x'
}

# These probe the exits, where the others use the kernel's return probe.
test_calls_show_members() {
	local program=$FIXTURES/results-gcc
	probe --trace --calls -x "$program" shifted large -- "$program"
	expect_contains "$out" 'shifted() = {first = 13, second = -14}'
	expect_contains "$out" 'large() = {code = 201, spare = {1, 2}, last = 6}'
	probe --trace --calls --engine events -x "$program" large -- "$program"
	expect_contains "$out" 'large() = {code=201, spare={1,2}, last=6}'
	probe --trace --calls --json -x "$program" shifted -- "$program"
	expect_contains "${out// /}" '"result":{"first":13,"second":-14}'
}

test_packed_struct() {
	if [[ $ARCH == amd64 ]]; then
		check_returns "$FIXTURES/results-gcc" '' 'packed $retval.size'
	else
		probe_fails 'split between several places' -x "$FIXTURES/results-gcc" -D 'packed%return $retval.size'
	fi
}

test_go() {
	check_returns "$FIXTURES/results-go" main. 'divide q' 'sample s.Level s.Codes[0] s.Name.len ok=ok:u' \
		'deferred kept' 'many second.len third.len last' 'inlinable sum=$retval'
	probe -x "$FIXTURES/results-go" 'failed=main.divide%return err.tab'
	traced "$FIXTURES/results-go"
	expect_matches "$(hit_values failed__return)" '^tab=0x0'$'\n''tab=0x[1-9a-f]'
	probe_fails 'floating-point register' -x "$FIXTURES/results-go" -D 'main.sample%return ratio'
}

test_result_of_a_static_function() {
	local program
	for program in "$FIXTURES"/dropped-{gcc,clang}; do
		check_returns "$program" '' 'used r=$retval' 'passed_on r=$retval' 'pointed_at r=$retval'
		probe_fails 'may have dropped the result' -x "$program" -D 'ignored%return $retval'
		probe_fails 'may have dropped the result' -x "$program" -D 'constant%return $retval'
	done
}
