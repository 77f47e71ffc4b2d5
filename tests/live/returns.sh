# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Returns in programs: the results are those that the programs log, and the programs come to no harm.
# kernels: amd64-nodebug amd64-5.10 ppc64el-6.1 arm64-6.1
# needs: g++ g++-aarch64-linux-gnu g++-powerpc64le-linux-gnu
source "$TOP/tests/lib/tracing.sh"

setup() {
	$CC -g -O2 -o quiet "$SOURCES/exits.c"
	$CC -g -O2 -DUNWINDS -rdynamic -o exits "$SOURCES/exits.c"
	"${CC%gcc}strip" -o stripped exits
	"${CC%gcc}g++" -g -O2 -pthread -o throws "$SOURCES/throws.cc"
	"${CC%gcc}g++" -g -O0 -pthread -o unoptimized "$SOURCES/throws.cc"
	$CC -shared -fPIC -DUNWINDS -Dmain=run -o libexits.so "$SOURCES/exits.c"
	echo 'int run(int, char **); int main(int n, char **v) { return run(n, v); }' |
		$CC -xc -o uses-library - -L. -lexits -Wl,-rpath,"$PWD"
}

declare -A first=([amd64]=%di [ppc64el]=%gpr3 [arm64]=%x0)

# trace ARGUMENT...: leaves perf's lines in $calls, without task and duration, and the program's in $log.
trace() {
	local before=() program=("$@")
	while [[ ${program[0]} != -- ]]; do before+=("${program[0]}") program=("${program[@]:1}"); done
	probe --trace "${before[@]}" -- bash -c 'exec "$@" >log' - "${program[@]:1}"
	calls=$(sed -E 's/  [0-9.]+[num]?s$//; s/^[a-z-]+ [0-9]+  //' <<<"$out") log=$(<log)
	expect_contains "$log" 'done'
	expect_no_probes
}

# calls_of FUNCTION TEXT
calls_of() { grep "^$1[(%]" <<<"$2" || fail "no call of $1 in:" "$2"; }
results_of() { calls_of "$1" "$log" | sed 's/.* = //'; }

test_each_kind_of_exit() {
	local function functions=(clamp to_shared with_cold_exit with_cold_case to_private through_pointer)
	trace --calls -x exits "${functions[@]/%/ n}" 'identity n' number_in 'is_even n' -- ./exits
	for function in "${functions[@]}" number_in; do
		expect_equal "$(calls_of "$function" "$calls")" "$(calls_of "$function" "$log")"
	done
	expect_equal "$(calls_of identity "$calls" | sort -u)" 'identity(n=0) = 0' 'identity(n=1) = 1' \
		'identity(n=2) = 2' 'identity(n=3) = 3' 'identity(n=4) = 4'
	expect_equal "$(calls_of is_even "$calls")" 'is_even(n='{0,2,4}') = 1'
}

# shellcheck disable=SC2016
test_stripped_file() {
	local function functions=(clamp to_shared with_cold_exit with_cold_case to_private)
	trace -x stripped "${functions[@]/%/%return r=\$retval:s32}" 'my_caller%return' -- ./stripped
	for function in "${functions[@]}"; do
		expect_equal "$(calls_of "$function" "$calls" | sed 's/.*r=//; s/)//')" "$(results_of "$function")"
	done
	expect_contains "$log" 'caller known'
}

test_filter_on_a_tail_callees_result() {
	trace --calls -x exits 'to_shared n' --filter 'ret > 7' -- ./exits
	expect_equal "$calls" 'to_shared(n=2) = 9' 'to_shared(n=3) = 12'
}

test_exceptions_pass() {
	local program
	for program in throws unoptimized; do
		trace --calls -x $program 'parse n' 'plugin n' 'guarded n' --filter 'n > 1' -- ./$program
		expect_equal "$log" caught 'done'
		expect_equal "$calls" {parse,plugin}'(n=2) = ?  (ended by an exception)' 'guarded(n=2) = -1' \
			'parse(n=3) = 3' {plugin,guarded}'(n=3) = 4'
	done
	trace --summary -q -x throws plugin -- ./throws
	expect_contains "$calls" 'plugin: 4 calls (1 not timed), min'
}

test_cancellation_runs_destructors() {
	trace --calls -x libc "read size=${first[$ARCH]}:s32" --filter 'size > 2' -- ./throws cancel
	expect_equal "$log" 'destructor ran' 'done'
	expect_contains "$calls" '= ?  (ended by an exception)'
}

test_other_stacks_and_readers_of_the_return_address() {
	trace --calls -x exits 'wait_turn n' -- ./exits coroutines
	expect_equal "$calls" "$(calls_of wait_turn "$log")"
	trace --calls -x exits 'interrupted n' -- ./exits signal
	expect_equal "$calls" 'interrupted(n=0) = 20' 'interrupted(n=1) = 21'
	trace --summary -q -x libc dlsym -- ./uses-library next
	expect_equal "$log" 'next found' 'done'
	expect_contains "$calls" 'dlsym: 1 call, min'
}

# shellcheck disable=SC2016
test_added_events_count_each_return_once() {
	local function functions=(with_cold_exit with_cold_case to_private)
	for function in "${functions[@]}"; do echo "$function"'%return $retval:s32'; done >specs
	probe -x stripped --from specs
	probe -x quiet -a 'to_shared%return $retval' -a 'through_pointer%return $retval'
	expect_equal "$(grep -c '^r:' "$TRACEFS/uprobe_events")" "$([[ $ARCH == ppc64el ]] && echo 1 || echo 2)"
	traced bash -c './quiet >/dev/null && ./stripped'
	log=$(<log)
	for function in "${functions[@]}" to_shared through_pointer; do
		expect_equal "$(hit_values "${function}__return" | sed 's/.*=//')" "$(results_of "$function")"
	done
}

# shellcheck disable=SC2016
test_added_events_leave_bystanders_alone() {
	probe -x throws -a 'plugin%return $retval' -x exits -a 'wait_turn%return $retval counter'
	traced bash -c './throws && ./exits coroutines'
	expect_equal "$(grep -v wait_turn log)" caught 'done' 'done'
	expect_equal "$(hit_values plugin__return)" arg1={1,2,4}
	expect_equal "$(hit_values wait_turn__return)" arg1={0,10,20,30,40,50}' counter=40'
}

# shellcheck disable=SC2016
test_the_c_librarys_returns() {
	probe -x libc -a malloc -a 'malloc%return $retval' -a read -a 'read%return $retval:s64'
	traced bash -c 'echo abc | cat'
	expect_hits malloc__return "$(hit_values malloc cat | wc -l)" cat
	expect_lacks "$(hit_values malloc__return cat | tr '\n' ' ')" '=0x0 '
	expect_equal "$(hit_values read__return cat | tail -n 2)" arg1=4 arg1=0
	expect_hits read__return "$(hit_values read cat | wc -l)" cat
}
