# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# C expressions in arguments and in filters. EXPRESSION_SEED and EXPRESSION_FUNCTIONS vary the proof.
# kernels: amd64-nodebug amd64-6.1
# needs: systemtap-sdt-dev g++
# builds: tests/tools/generate-expressions
# shellcheck disable=SC2016
source "$TOP/tests/lib/tracing.sh"

setup() {
	$CC -g -O2 -o table "$SOURCES/expressions.c"
	$CC -g -O0 -o unoptimized "$SOURCES/expressions.c"
	$CC -O2 -s -rdynamic -o stripped "$SOURCES/expressions.c"
	g++ -g -O2 -o containers "$SOURCES/expressions.cc"
	$CC -g -O2 -o texts "$SOURCES/texts.c"
	"$BUILD/tests/tools/generate-expressions" "${EXPRESSION_SEED:-1}" "${EXPRESSION_FUNCTIONS:-25}" >generated.c 3>specs
	$CC -g -O1 -w -fwrapv -o generated generated.c
}

# Leaves in $out the lines without the task and the duration.
trace() {
	probe --trace --engine bpf "$@"
	out=$(sed -E 's/^[^ ]+ [0-9]+  //; s/  [0-9.]+[num]?s$//' <<<"$out")
}

# chooses 'IDS' FILTER [OPTION...]: the rows of the fixture's table for which the filter holds.
chooses() {
	trace -x table 'visit id label=row->name:string low=row->count:s8' --filter "${@:2}" -- ./table
	expect_equal "$2: $(sed -E 's/^visit\(id=(.).*/\1/' <<<"$out" | xargs)" "$2: $1"
}

test_generated_expressions_agree_with_the_compiler() {
	trace -x generated --from specs -- bash -c './generated >log'
	[[ -s log ]] || fail 'the program has logged nothing'
	diff log - <<<"$out"
}

test_arguments() {
	trace -x table 'visit bytes@length &row->next->count == 16 + (char *)row->next + 8 row->tag[id] - 1 sizeof(*row) $current->comm' -- ./table
	expect_matches "$out" '^visit\(bytes="A", expr=1, tag_minus_1=96, sizeof_row=64, comm="table"\)
visit\(bytes="AB", expr=1, tag_minus_1=97, .*
visit\(bytes="ABC", expr=1, tag_minus_1=-1, '
}

test_without_debug_info() {
	trace -x stripped 'visit $arg1:s32 t=$arg3@$arg4 b=((char *)$arg3)[(int)$arg1] + 0' '%sdt_table:row arg2:string' -- ./stripped
	expect_matches "$out" 'visit\(arg1=2, t="ABC", b=67\)
[a-z_:]+\(arg1=2, arg2="one more"\)$'
}

test_containers() {
	trace -x containers 'sell item->sizes[index] *item->price ((shop::Item *)opaque)->mode == shop::Mode::fast' -- ./containers
	expect_equal "$out" 'sell(sizes=20, price=7, mode_eq_fast=0)' 'sell(sizes=(fault), price=(fault), mode_eq_fast=1)'
	trace -x containers 'sell item->sizes[0]' --filter 'item->name ~ "a screw*name" && item->mode == fast' -- ./containers
	expect_equal "$out" 'sell(sizes=30)'
	trace -x containers 'sell item->sizes[0]' --filter 'item != nullptr && item->price != std::nullopt' -- ./containers
	expect_equal "$out" 'sell(sizes=10)'
	trace -x containers 'offer *price' -- ./containers
	expect_equal "$out" 'offer(price=4)' 'offer(price=(fault))'
}

test_at_a_return() {
	trace -x table 'visit%return bytes@$retval $retval - $arg4' -- ./table
	expect_matches "$out" '\(bytes="A", retval_minus_arg4=0\)
.*\(bytes="AB", retval_minus_arg4=0\)
.*\(bytes="", retval_minus_arg4=18446744073709551548\)$'
}

test_filters_see_what_is_printed() {
	chooses 1 'row->state == BUSY && row->delta < 0 && label == "one*" && low == -120 && row->port == 8080 && row->address == 127.0.0.1'
	chooses '0 2' 'row->ratio == 0.1 && row->weight == 0 && row->tag == "abcd" || !row->ratio >= 0 && row->weight == inf && row->count > -1 && row->count != -1'
	chooses '1 2' 'label ~ "one*" && row->weight != -2.4 && row->count > 4999.5 && comm == "table" && pid == tid && cpu == 0'
}

test_a_character_equals_its_byte_whatever_the_sign() {
	chooses 1 "low == '\x88'"
	chooses 1 "(unsigned char)row->count == '\x88'"
	chooses 1 "(int)low == '\x88'"
}

test_nothing_holds_for_a_fault() {
	chooses '0 1' 'row->next->count == 0 || row->next->count != 0 || !(row->next->count == 0)'
	chooses '1 2' 'row->next->state == LOST || id == 2'
}

# takes 'IDS' FILTER [OPTION...]
takes() {
	trace -x texts 'take id' --filter "${@:2}" -- ./texts
	expect_equal "$2: $(sed -E 's/^take\(id=(.).*/\1/' <<<"$out" | xargs)" "$2: $1"
}

test_a_nul_does_not_end_counted_text() {
	takes 0 'text@length == "abc"'
	takes 1 'text@length ~ "abc?de" && text@6 ~ "*de" && text == "abc"'
}

test_text_beyond_the_limit_is_counted_unless_its_start_decides() {
	takes '' 'text ~ "*a" || text ~ "*.log"'
	expect_contains "$err" '1 hit is left out because the filter met'
	takes 2 'text ~ "*aa*" && text@length ~ "a*a*"'
	expect_equal "$err" ''
	takes 2 'text ~ "*.log" && text@length ~ "*a.log"' --max-string 8000
}

test_many_globs() { takes '0 1' "$(printf 'text ~ "*q%d*" || ' {1..15})"'text ~ "*b*"'; }

test_a_filter_at_the_entry_of_a_call_counts_its_fault_once() {
	chooses '0 1' 'row->next->count != 7' --calls
	expect_contains "$err" '1 hit is left out because the filter met'
}

test_a_return_whose_entry_was_not_seen_is_counted() {
	./table &
	until [[ $(</proc/$!/wchan) == *nanosleep* ]]; do :; done
	kill -STOP $!
	trace -x table 'visit%return id' --filter 'id >= 1' -p $! -- bash -c "kill -CONT $!; sleep 2"
	expect_equal "$out" 'visit%return(id=2)'
	expect_contains "$err" '1 hit is left out because the filter met'
}

test_text_in_registers() {
	trace -x texts --calls make_label -- ./texts
	expect_equal "$out" 'make_label() = {text = "hello world"}'
}

test_functions_by_name_and_casts_of_other_widths() {
	trace -x texts 'call small:x64 s=small:s64 low=(long)wide' --filter 'function == take && function == &take' -- ./texts
	expect_equal "$out" 'call(small=0xff, s=-1, low=9)'
	probe_fails 'is a string' --trace -x texts take --filter 'text == main' -- ./texts
	probe_fails "uses 'main'" --trace -x texts take --filter 'main > 0' -- ./texts
}

test_filters_join_entry_and_end() {
	chooses 1 'duration > 250ms && ret == length && bytes[ret - 1] == "B"' --calls
	trace --calls -x unoptimized 'visit id' --filter 'ret < 0 || row->name == "zero"' -- ./unoptimized
	expect_equal "$out" 'visit(id=0) = 1' 'visit(id=2) = -65'
}

test_kernel_by_btf() {
	local drop=kfree_skb_reason
	grep -qw $drop /proc/kallsyms || drop=sk_skb_reason_drop
	trace --calls 'do_sys_openat2 filename' --filter 'ret == -ENOENT && filename ~ "/etc/a*"' -- ./table kernel
	expect_equal "$out" 'do_sys_openat2(filename="/etc/absent") = -2 ENOENT'
	trace 'tcp_sendmsg ((struct tcp_sock *)sk)->snd_cwnd $current->comm container_of(&sk->sk_lock, struct sock, sk_lock) == sk' \
		'ip_rcv ((struct iphdr *)(skb->head + skb->network_header))->saddr' -- ./table kernel
	expect_contains "$out" 'tcp_sendmsg(snd_cwnd=10, comm="table", sock_eq_sk=1)'
	expect_contains "$out" 'ip_rcv(saddr=127.0.0.1)'
	trace 'tcp_sendmsg size' --filter 'sk->sk_data_ready == sock_def_readable' -- ./table kernel
	expect_equal "$out" 'tcp_sendmsg(size=5)'
	trace "$drop reason" --filter 'reason == SKB_DROP_REASON_NO_SOCKET' -- ./table kernel
	expect_equal "$out" "$drop(reason=SKB_DROP_REASON_NO_SOCKET)"
	probe_fails "Did you mean 'sk->__sk_common.skc_daddr'?" -D 'tcp_sendmsg sk->skc_daddr'
}
