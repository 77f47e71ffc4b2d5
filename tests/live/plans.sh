# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# What this machine works out from a kernel's files, held against that kernel.
# kernels: amd64-6.1 amd64-6.12 ppc64el-6.1 arm64-6.1

# shellcheck source=tests/lib/pieces.sh
source "$TOP/tests/lib/pieces.sh"

host_probe() { PERF_PROBE_TRACEFS=$PWD "$TOP/perf" probe "$@"; }

# Arguments on each side of the kernel's limits. R stands for a register.
# shellcheck disable=SC2016
argument_samples() {
	local deep=R
	for _ in {1..14}; do deep="+0($deep)"; done
	printf '%s\n' "$deep" "+0($deep)" "+0(R):u8["{0,1,64,65}] 'R:u8[2]' '+u0(R):u8[2]' '+0(R):string[2]' \
		R:string '+0(R):string' '$comm' '$comm:u8' '+0($comm)' '\"hi"' '\-5' '$stack3' '$retval' '$nope' \
		'\-0x800000000000000'{0,1} %nope R:u24 R:b3@29/32 R:b4@29/32 R:symbol '+8(R' @+8 common_pid=R 'a=R a=R' 'arg2=R R' \
		"$(printf 'n%.0s' {1..32})=R" "$(printf 'n%.0s' {1..33})=R" \
		"$(printf '+0(R):u64[64] %.0s' {1..6})" "$(printf '+0(R):u64[64] %.0s' {1..6}) R:u8"
}

# first_instruction VMLINUX FUNCTION MNEMONIC: as FUNCTION+OFFSET.
first_instruction() {
	local start address
	read -r start address < <("$(compiler_prefix "$ARCH")objdump" --no-show-raw-insn --disassemble="$2" "$1" |
		awk -v wanted="$3" '/^[0-9a-f]+ </ { start = $1 } $2 == wanted && !seen++ { print start, $1 }')
	echo "$2+$((0x${address%:} - 0x$start))"
}

# The trap of a WARN(); on arm64 also each other kind of ban, and instructions just outside them.
special_instructions() {
	local acquire after
	case $ARCH in
	amd64) first_instruction "$1" iput ud2 ;;
	arm64)
		first_instruction "$1" iput brk
		echo iput+4 iput+8
		first_instruction "$1" __arm64_sys_getcpu sttr
		first_instruction "$1" iput autiasp
		first_instruction "$1" begin_new_exec msr
		acquire=$(first_instruction "$1" path_openat ldar)
		for after in 0 4 128 132; do echo "path_openat+$((${acquire#*+} + after))"; done
		;;
	esac
}

setup() {
	local vmlinux module spec register=%sp arguments line
	vmlinux=$(kernel_vmlinux "$KERNEL") module=$(kernel_module "$KERNEL" dummy)
	$CC -O2 -static -o reader "$SOURCES/reader.c"
	build_program program
	"$(compiler_prefix "$ARCH")strip" -o stripped program
	# shellcheck disable=SC2016
	host_probe -k "$vmlinux" --export kernel.plan -a 'vfs_read count' -a 'vfs_read%return r=$retval:s64'
	host_probe -m "$module" --export module.plan dummy_change_carrier new_carrier
	host_probe -x program --export program.plan plain number

	special_instructions "$vmlinux" >special
	for spec in 'kprobe_f*' kprobe_register trace_sched_process_exec $(<special); do
		host_probe -k "$vmlinux" --inexact -D "$spec" >>allowed || [[ $spec != kprobe_f* ]]
		host_probe -k "$vmlinux" --inexact -f -D "$spec" >>all
	done
	cut -d' ' -f2 allowed | grep -vwFf - all >banned

	[[ $ARCH != ppc64el ]] || register=%r1
	argument_samples | sed "s/R/$register/g" | while read -r arguments; do
		if line=$(host_probe -q -m "$module" -D "dummy_xmit $arguments"); then
			echo "takes ${line#* * }"
		else
			echo "refuses $arguments"
		fi
	done >verdicts
}

without_debug_files() {
	# shellcheck disable=SC2016
	unshare -m bash -c '"$0" mount -t tmpfs none /usr/lib/debug && exec "$@"' \
		"$(kernel_root "$KERNEL")/bin/busybox" "$PERF" probe "$@"
}

workload() {
	./reader
	"$FIXTURES/stripped"
	busybox ip link set dummy0 up
	for state in 0 1 0; do echo $state >/sys/class/net/dummy0/carrier; done
}

test_plans_made_on_this_machine_apply_there() {
	local added
	cp "$FIXTURES/reader" .
	without_debug_files --apply "$FIXTURES/module.plan"
	modprobe dummy numdummies=1
	without_debug_files --apply - <"$FIXTURES/kernel.plan"
	without_debug_files --apply "$FIXTURES/program.plan" -x "$FIXTURES/stripped"
	added=$(<"$TRACEFS/dynamic_events")
	probe --apply "$FIXTURES/kernel.plan"
	probe --apply "$FIXTURES/module.plan"
	probe --apply "$FIXTURES/program.plan" -x "$FIXTURES/stripped"
	expect_equal "$(<"$TRACEFS/dynamic_events")" "$added"

	traced workload
	expect_equal "$(hit_values vfs_read reader | uniq -c | xargs)" '7 count=0x10e1'
	expect_equal "$(hit_values vfs_read__return reader | uniq -c | xargs)" '7 r=4321'
	expect_hits dummy_change_carrier 3
	expect_equal "$(hit_values plain)" number={40,41,42}

	probe --apply "$FIXTURES/kernel.plan" --undo
	expect_equal "$(<"$TRACEFS/dynamic_events")" "$(grep -v vfs_read <<<"$added")"
}

kernel_verdict() {
	if echo "$1" 2>/dev/null >>"$TRACEFS/kprobe_events"; then echo takes; else echo refuses; fi
}

test_bans_agree_with_the_kernel() {
	local line
	[[ -s $FIXTURES/allowed && -s $FIXTURES/banned ]]
	while read -r line; do
		expect_equal "$(kernel_verdict "$line") $line" "takes $line"
	done <"$FIXTURES/allowed"
	while read -r line; do
		expect_equal "$(kernel_verdict "$line") $line" "refuses $line"
	done <"$FIXTURES/banned"
}

test_limits_agree_with_the_kernel() {
	local arguments count=0
	while read -r _ arguments; do
		count=$((count + 1))
		echo "$(kernel_verdict "p:probe/e$count absent:f $arguments") $arguments"
	done <"$FIXTURES/verdicts" >verdicts
	diff "$FIXTURES/verdicts" verdicts
}

# shellcheck disable=SC2016
test_features_agree_with_the_kernel() {
	local register=%sp spec line
	[[ $ARCH != ppc64el ]] || register=%r1
	modprobe dummy numdummies=0
	for spec in 'p $arg1' 'r $arg1' "p $register:"{char,symstr,%pd} "p +u0($register):ustring"; do
		line="${spec%% *}:probe/e dummy:dummy_xmit ${spec#* }"
		spec=${spec/#p /dummy_xmit } spec=${spec/#r /dummy_xmit%return }
		if "$PERF" probe -m dummy -D "$spec" >line 2>error; then
			expect_equal "$(kernel_verdict "$(<line)") $spec" "takes $spec"
		else
			expect_contains "$(<error)" 'This kernel does not support'
			expect_equal "$(kernel_verdict "$line") $spec" "refuses $spec"
		fi
		: >"$TRACEFS/kprobe_events"
	done
}
