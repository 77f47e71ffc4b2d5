# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2016 # $PERF is for the shell in the terminal
# Colour, the pager and closed pipes.
# needs: less tmux

# shellcheck source=tests/lib/tmux.sh
source "$TOP/tests/lib/tmux.sh"

setup() {
	printf 'void function_%d(void) {}\n' {1001..1100} | $CC -shared -nostdlib -x c - -o long.so
}

test_long_output_is_paged_and_short_output_is_not() {
	open_terminal
	enter '$PERF probe -x $FIXTURES/long.so -F; echo "status $?"'
	await function_1023
	expect_lacks "$shown" function_1100
	keys G
	await function_1100 '(END)'
	keys q
	await 'status 0'
	enter 'clear; $PERF probe -x $FIXTURES/long.so -F "*1007"; echo "short $?"'
	await $'function_1007\nshort 0'
}

test_ctrl_c_leaves_the_terminal_to_the_pager() {
	echo 'trap "echo interrupted" INT; wc -l; until read -r line </dev/tty; do :; done; echo "got $line"' >pager
	open_terminal
	enter 'PAGER="sh pager" $PERF probe -x $FIXTURES/long.so -F; echo "status $?"'
	await $'\n100'
	keys C-c
	await interrupted
	enter text
	await $'got text\nstatus 0'
}

test_the_pager_can_be_chosen_and_may_be_missing() {
	open_terminal
	enter 'list() { clear; $PERF "${@:2}" probe -x $FIXTURES/long.so -F; echo "$1 $?"; }'
	enter 'PAGER=false PERF_PAGER="wc -l" list chosen'
	await $'100\nchosen 0'
	enter 'PAGER=no-such-pager list missing'
	await $'function_1100\nmissing 0'
	enter 'PAGER= list empty'
	await $'function_1100\nempty 0'
	enter 'list declined --no-pager'
	await $'function_1100\ndeclined 0'
	enter 'PAGER="wc -l" list piped | tail -n2'
	await $'function_1100\npiped 0'
}

test_colour_is_for_terminals_that_want_it() {
	local prefix
	open_terminal
	enter 'try() { clear; $PERF probe -x $FIXTURES/long.so -D absent; echo "$NO_COLOR$TERM $?"; }'
	enter 'TERM=xterm try'
	await 'not found' 'xterm 1'
	expect_contains "$(screen_with_colours)" $'\e[31m'
	for prefix in 'NO_COLOR=yes TERM=screen:yesscreen' TERM=dumb:dumb; do
		enter "clear; ${prefix%:*} try"
		await 'not found' "${prefix#*:} 1"
		expect_lacks "$(screen_with_colours)" $'\e['
	done
	TERM=xterm probe_fails 'not found' -x "$FIXTURES/long.so" -D absent
	expect_lacks "$err" $'\e'
}

test_a_dry_run_says_so_to_a_person_only() {
	open_terminal
	enter '$PERF probe -n -x $FIXTURES/long.so function_1001'
	await 'Added new event:' 'dry run: nothing was changed'
	probe -n -x "$FIXTURES/long.so" function_1001
	expect_matches "$err" '^Added new event:.* sleep 1$'
}

test_a_closed_pipe_ends_quietly_but_a_full_disk_does_not() {
	local status=0
	mkfifo pipe
	# shellcheck disable=SC2094 # the reader is there only to let the writer open
	exec 4<>pipe 5>pipe 4<&-
	env --default-signal=PIPE "$PERF" probe -x "$FIXTURES/long.so" -F >&5 2>said || status=$?
	expect_equal "$status $(<said)" '141 '
	env --ignore-signal=PIPE "$PERF" probe -x "$FIXTURES/long.so" -F >&5 2>said
	expect_equal "$(<said)" ''
	"$PERF" probe -x "$FIXTURES/long.so" -F >/dev/full 2>said && fail 'lost output went unnoticed'
	expect_contains "$(<said)" 'No space left on device'
}
