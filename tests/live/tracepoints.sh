# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2016 # awk and perf have the dollars
# Tracepoints under --trace, against the program's own log. ppc64le has no BTF, and amd64-nodebug no DWARF.
# kernels: amd64-nodebug amd64-6.12 ppc64el-6.1 arm64-6.1
source "$TOP/tests/lib/errands.sh"

NO_SOCKET='reason == SKB_DROP_REASON_NO_SOCKET'

# trace_drops ARGUMENT...: traces the whole machine, since ksoftirqd may be the one to receive a packet.
trace_drops() {
	"$PERF" probe --trace "$@" >lines 2>messages &
	await has_text messages Tracing
	./errands drop >log
	kill -INT $!
	wait $!
	out=$(sed 's/.*  //' lines)
}

# The packet still has its UDP header of 8 bytes.
test_typed_arguments_and_a_filter() {
	trace_drops 'skb:kfree_skb reason skb->len skb->dev->name' --filter "$NO_SOCKET && skb->len > 200"
	expect_equal "$out" "$(awk '$1 + 8 > 200 {
		print "skb:kfree_skb(reason=SKB_DROP_REASON_NO_SOCKET, len=" $1 + 8 ", name=\"lo\")" }' log)"
	expect_no_probes
}

test_a_stack_starts_where_the_tracepoint_is() {
	trace_drops skb:kfree_skb --filter "$NO_SOCKET" --folded --sum 'skb->len - 8'
	local end='udp(4_lib)?_rcv;([a-z_]+;)*(kfree_skb_reason|_*sk_skb_reason_drop)(;trace_kfree_skb)? '
	expect_equal "$(awk -v end="$end" '$0 ~ end { sum += $NF } END { print sum }' <<<"$out")" "$(awk '{ sum += $1 } END { print sum }' log)"
}

test_system_calls_beside_a_probe() {
	local offset=''
	# Elsewhere ksys_lseek is only inlined, and has lost that parameter.
	[[ $ARCH != amd64 ]] || offset=offset
	errand seek 'syscalls:sys_*_lseek' "ksys_lseek $offset"
	expect_equal "$out" "$(awk -v offset="$offset" '{ print "syscalls:sys_enter_lseek(fd=" $1 ", offset=" $2 ", whence=0)"
		print "ksys_lseek(" (offset ? "offset=" $2 : "") ")"
		print "syscalls:sys_exit_lseek(ret=" $3 ")" }' log)"
}

test_a_table_over_a_glob() {
	[[ $KERNEL == amd64* ]] || return 0
	errand seek 'syscalls:sys_exit_ls*' --sum ret --filter 'ret >= 0 && comm == "errands"' --json
	expect_contains "$out" "$(awk '$3 >= 0 { count++; sum += $3 } END { print "\"count\":" count ",\"sum\":" sum }' log)"
}

test_another_reader_of_a_system_call_still_gets_its_hits() {
	[[ $KERNEL == amd64-nodebug ]] || return 0
	probe --trace syscalls:sys_enter_lseek --by comm -- "$PERF" record -q -e syscalls:sys_enter_lseek ./errands seek
	run_perf 0 script -F comm,event
	expect_equal "$(grep -c errands <<<"$out")" 3
}

test_a_module_and_a_global() {
	[[ $KERNEL == amd64* ]] || return 0
	probe -V 9p:9p_client_req
	expect_contains "$out" $'struct p9_client*\tclnt'
	errand seek 'syscalls:sys_enter_lseek cpus=@nr_cpu_ids:u32'
	expect_contains "$out" "(cpus=$(($(sed 's/.*-//' /sys/devices/system/cpu/possible) + 1)))"
}

# The device takes 30 ms for each request, and dd sees all five.
test_block_latency_by_the_start_time_of_a_request() {
	[[ $KERNEL == amd64* ]] || return 0
	local tracer start total
	modprobe null_blk irqmode=2 completion_nsec=30000000
	"$PERF" probe --trace block:block_rq_complete --by 'rq->q->disk->disk_name' --json \
		--hist '$now - rq->start_time_ns' >table 2>messages &
	tracer=$!
	await has_text messages Tracing
	start=${EPOCHREALTIME/./}
	dd if=/dev/nullb0 of=/dev/null iflag=direct count=5 status=none
	total=$(((${EPOCHREALTIME/./} - start) * 1000))
	kill $tracer && wait $tracer
	rmmod null_blk
	expect_matches "$(<table)" '"nullb0".*"hist":\{"count":5,"min":([0-9]+),"mean":([0-9]+)'
	((BASH_REMATCH[1] >= 30000000 && BASH_REMATCH[2] * 5 <= total)) || fail "$(<table)"
}

test_mistakes() {
	[[ $KERNEL == amd64-nodebug ]] || return 0
	probe_fails "Did you mean 'skb:kfree_skb'?" --trace net:kfree_skb -- true
	probe_fails 'a line is FUNC:NUMBER' --trace vfs_read:ret -- true
	probe_fails "has no argument 'prev_pid'. It has preempt, prev, next" --trace 'sched:sched_switch prev_pid' -- true
	probe_fails 'A tracepoint has no $arg1' --trace 'skb:kfree_skb $arg1' -- true
	probe_fails 'has no duration' --trace skb:kfree_skb --hist duration -- true
	probe_fails 'perf record -e' --trace skb:kfree_skb --engine events -- true
	probe --explain --trace 'skb:kfree_skb skb->len'
	expect_contains "$out" $'Tracepoint skb:kfree_skb\n  value       len = skb->len (unsigned int)'
	probe --explain --json --trace 'skb:kfree_skb skb->len'
	expect_contains "$out" '"definition": null'
	expect_contains "$out" '"section": null'
	probe -a vfs_read
	probe_fails 'no tracepoint' --trace probe:vfs_read -- true
}
