# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2016 # $params is for perf
# How --trace shows the values of C and of the kernel, against the program's own log.
# kernels: amd64-6.1 amd64-sid arm64-6.1 ppc64el-6.1

# shellcheck source=tests/lib/readable.sh
source "$TOP/tests/lib/readable.sh"

setup() { $CC -g -O2 -D_GNU_SOURCE -o readable "$SOURCES/readable.c"; }

test_types_of_c() {
	trace_program readable 'strings $params' 'counted buffer@length numbers@length' \
		'whole *shape' 'by_value $params' 'flags mode number:enum(color)' 'endpoint address' \
		'network packet->port packet->saddr packet->sequence packet->plain:ip raw=packet->port:x64' \
		'like_connect address' 'wide $params' 'long_string text' 'big *big'
	expect_as_logged strings counted whole by_value flags endpoint network like_connect wide
	local text
	printf -v text '%4095s' ''
	text=${text// /a}
	expect_equal "$(shown long_string)" "text=\"$text\"" "text=\"${text}a\"" "text=\"${text}a\"..."
	expect_matches "$(shown big)" '^big=\{first = 1, rest = \{(0, ){64}\.\.\. 36 more\}, gap = "", \.\.\.\}$'
}

test_results_and_a_longer_limit() {
	trace_program readable --calls --max-string 5000 by_value 'long_string text'
	expect_contains "$out" 'by_value() = {first = 42, second = "y"}'
	expect_matches "$(shown long_string | tail -n 1)" '^text="a{4097}"$'
}

test_a_function_without_a_result_has_none_beside_others() {
	trace_program readable --calls 'b[iy]*'
	expect_matches "$out" 'big\(\) = 0 '
	expect_matches "$out" 'bystander\(\)  [0-9]'
}

test_a_value_that_only_some_places_have() {
	trace_program readable 'sometimes given spare'
	expect_equal "$(shown sometimes)" 'given=1, spare=2' 'given=3, spare=(optimized out)'
	probe_fails 'floating-point' --trace --engine bpf -x "$FIXTURES/readable" 'wide real' -- true
}

test_json() {
	trace_program readable --json 'whole *shape' 'strings plain:string null bad:string' \
		'counted buffer@length' 'network packet->port be=packet->port:be' 'flags mode'
	expect_contains "$out" '"arguments":{"shape":{"tag":"box","name":"crate","corners":[{"x":1,"y":-2},{"x":3,"y":4}],"level":-7,"sides":5,"color":"BLUE","is_filled":true,"scale":0.25,"measure":"0x'
	expect_contains "$out" '"arguments":{"shape":null},"text":{"shape":"(fault)"}'
	expect_contains "$out" '"arguments":{"plain":"hello","null":"0x0","bad":null},"text":{"plain":"\"hello\"",'
	expect_contains "$out" '"arguments":{"buffer":"a\u0000b"}'
	expect_contains "$out" '"arguments":{"port":36895,"be":8080},"text":{"port":"8080","be":"8080"}'
	expect_contains "$out" '"arguments":{"mode":69},"text":{"mode":"READ|APPEND|0x40"}'
}

test_casts_show_the_same_on_both_engines() {
	local engine lines=()
	for engine in events bpf; do
		probe --trace --engine "$engine" -x "$FIXTURES/readable" \
			'whole a=shape->level b=shape->level:u c=shape->color:x d=shape->tag:string e=shape->tag:u8[3] f=shape->name:s8[2] g=shape->corners[0].y:x16 h=shape->corners[0].y:b3@1/32 i=shape->scale j=shape->corners[1]:x64 k=shape->name:string l=\-3:s32 m=$comm' \
			-- "$FIXTURES/readable"
		lines+=("$(shown whole | head -n 1)")
	done
	local wanted='a=-7, b=25, c=0x2, d="box", e={98,111,120}, f={99,114}, g=0xfffe, h=7, i=0.25, j=0x400000003, k="crate", l=-3, m="readable"'
	expect_equal "$(printf '%s\n' "${lines[@]}")" "$wanted" "$wanted"
}

test_the_kernel() {
	busybox ip link set lo up
	local open=do_filp_open
	grep -qw $open /proc/kallsyms || open=do_file_open
	probe --trace --engine bpf --calls \
		'tcp_connect sk->__sk_common.skc_dport sk->__sk_common.skc_daddr:ip sk->sk_data_ready' \
		'tcp_v4_connect uaddr' 'sys_mount dev_name dir_name type' "$open pathname->name" \
		'vfs_read file->f_path.dentry->d_name.name file:%pD' -- "$FIXTURES/readable" kernel
	expect_contains "$out" 'tcp_connect(skc_dport=5433, skc_daddr=127.0.0.1, sk_data_ready=sock_def_readable)'
	expect_contains "$out" 'vfs_read(name="libc.so.6", file="libc.so.6")'
	expect_contains "$out" 'tcp_v4_connect(uaddr=127.0.0.1:5433)'
	expect_contains "$out" 'mount(dev_name="none", dir_name="/no/such", type="tmpfs") = -2 ENOENT'
	expect_contains "$out" "$open(name=\"/no/such\") = -2 ENOENT"
	probe --trace "$open unsure=(char *)op" -- cat /dev/null
	expect_matches "$out" "^cat [0-9]+  $open\(unsure=0x[0-9a-f]{16}\)"
}
