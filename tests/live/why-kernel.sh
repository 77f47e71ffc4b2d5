# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# --why in the kernel. The functions are those that its source has for these failures.
# kernels: amd64-6.1 amd64-6.12
# needs: jq
source "$TOP/tests/lib/tracing.sh"
source "$TOP/tests/why/proof.sh"

setup() {
	$CC -O1 -o failures "$TOP/tests/why/failures.c"
	prepare_module "$KERNEL" 403
	objdump -d --disassemble=case_0 403_module/why403.ko | grep -o 'case_[0-9]*' | sort -u >callees
	tar -cf module.tar 403_module/{truth,why403.ko}
	rm -r 403_* generate
}

why() { jq -r "select(.type == \"call\") | .why | $1" <<<"$out" | xargs; }

# The ring's own wake-ups hit the probe on try_to_wake_up, and are no loss of the trace.
test_direct_calls_are_followed() {
	probe --trace --json --why sys_mkdir -- ./failures mkdir
	expect_equal "$(why '.chain[-2:][].function')" 'do_mkdirat filename_create'
	expect_equal "$(jq -r 'select(.type == "lost")' <<<"$out")" ''
}

# put_user() has a convention of its own, and the error waits in a scratch register.
test_an_error_is_followed_past_a_store_to_user_memory() {
	probe --trace --json --why sys_sendfile64 -- ./failures sendfile
	expect_contains "$(why '.chain[].function')" 'sendfile64 do_sendfile'
}

# A branch of the inner switch lies behind the call for the other command, and has no line of its own.
test_a_branch_does_not_pass_for_the_code_before_it() {
	probe --trace --json --why n_tty_ioctl_helper -- ./failures terminal
	expect_equal "$(jq -s 'map(select(.type == "call").why) |
		length == 2 and (.[0].chain[0].line != .[1].chain[0].line or .[1].note != null)' <<<"$out")" true
}

# gcc shares the tests of the two flags between two conditions, each under the line of one.
test_a_test_that_two_conditions_share_is_in_doubt() {
	probe --trace --json --why mpol_new -- ./failures policy
	expect_equal "$(why '.found')" 'function function function function'
}

# These kernels do not let __do_sys_clone be probed.
test_a_function_without_probes_is_retraced() {
	probe --trace --json --why sys_clone --also kernel_clone -- ./failures clone
	expect_equal "$(why '.chain[-3:][].function')" '__do_sys_clone kernel_clone copy_process'
}

test_calls_through_pointers_are_followed_or_named() {
	if [[ $(uname -r) == 6.1.* ]]; then
		probe --trace --json --why sys_listen --max-probes 24 -- ./failures listen
		expect_equal "$(why '.found, .also')" 'partial sock_no_listen'
		probe --trace --json --why sys_listen --max-probes 24 --also sock_no_listen -- ./failures listen
		expect_equal "$(why '.found, .chain[-1].function')" 'function sock_no_listen'
	else
		probe --trace --json --why sys_mount sys_setsockopt -- ./failures mount setsockopt
		expect_equal "$(why '.chain[-1] | .function, .values.val // empty')" \
			'fs_param_is_enum tcp_sock_set_keepidle_locked 40000'
		expect_equal "$(why '.found, .chain[-1].test, (.chain | map(select(.function == "fs_param_is_enum")) | length)')" \
			'function false 1 line true 0'
	fi
	expect_no_probes
}

# __schedule() takes no probe, and only a link follows what it calls.
test_a_call_from_a_function_without_probes_says_so() {
	[[ $(uname -r) != 6.1.* ]] || return 0
	probe --trace --json --tree do_nanosleep --also 'finish_task_switch*' -- sleep 0.1
	expect_equal "$(jq -r '.. | select(.function? == "finish_task_switch") | .from' <<<"$out" | sort -u)" __schedule
	expect_equal "$(jq -r '.calls[]? | select(.function == "schedule") | .from' <<<"$out" | sort -u)" null
}

# Without a link, the probes go to the calls and not to their branches.
test_no_test_of_a_module_is_blamed_wrongly() {
	tar -xf module.tar
	record_folder 403_module
	out=$(judge_folders 403_module) || fail "$out"
	[[ $(uname -r) == 6.1.* ]] || expect_equal "$(awk '$6 < 0.95 * $2 || $8 < 0.85 * $2' <<<"$out")" ''
}

test_a_depth_ends_the_chain_in_a_module() {
	tar -xf module.tar
	record_folder 403_module --depth 1
	out=$(judge_folders 403_module) || fail "$out"
	out=$(<403_module/answers)
	expect_contains "$(why '.chain[].function')" case_1
	expect_equal "$(why '.chain[] | select(.inlined | not).function' | tr ' ' '\n' | sort -u | comm -23 - callees)" ''
	expect_contains "$(why '.note // empty')" 'which was not followed'
}
