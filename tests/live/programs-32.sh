# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# A 32-bit program under a 64-bit kernel, which reads every pointer in memory as 8 bytes.
# kernels: amd64-nodebug
source "$TOP/tests/lib/tracing.sh"

setup() { $CC -m32 -g -O2 -nostdlib -static -fno-pie -o narrow "$SOURCES/pointers-32.c"; }

test_what_takes_one_read_is_right() {
	probe --trace -x narrow 'on_stack depth first.id' 'in_register node->id tag:string' -- ./narrow
	expect_equal "$(cut -d ' ' -f 4- <<<"$out")" 'on_stack(depth=-7, id=1)' \
		'in_register(id=1, tag="good")' 'in_register(id=(fault), tag="null")'
}

test_a_pointer_in_memory_is_refused() {
	local spec
	for spec in 'on_stack node->id' 'in_register node->next->id' 'in_register node->name:string' \
		'on_stack first.next->id' 'on_stack +0(+4(%sp))' 'in_register +4(%ax):string[1]'; do
		probe_fails 'this 64-bit kernel would read 8 bytes' -x narrow "$spec"
	done
	probe_fails 'stack slots of a 32-bit program' -x narrow "on_stack \$stack1"
	expect_no_probes
}
