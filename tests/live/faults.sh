# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2016 # $retval is for perf
# Reads that fail, and every type on its way to the screen. The values are those of pointers.c.
# kernels: amd64-nodebug amd64-6.12 amd64-5.10 amd64-sid ppc64el-6.1 arm64-6.1
source "$TOP/tests/lib/tracing.sh"

setup() { $CC -g -O2 -o pointers "$SOURCES/pointers.c"; }

# trace MODE ARGUMENT...: sets $out to the lines without their task and duration.
trace() {
	probe --trace "${@:2}" -- ./pointers "$1"
	out=$(sed -E 's/^pointers [0-9]+  //; s/  [0-9.]+[num]?s$//' <<<"$out")
}

json_arguments() { sed -E 's/.*"arguments": ?(\{[^}]*\}).*/\1/; s/ //g' <<<"$out"; }

# kernel_register NUMBER: the one with that argument of a function, from 0.
kernel_register() {
	local -A registers=([amd64]='%di %si %dx' [ppc64el]='%gpr3 %gpr4 %gpr5' [arm64]='%x0 %x1 %x2')
	cut -d ' ' -f $(($1 + 1)) <<<"${registers[$ARCH]}"
}

test_bad_pointers_in_a_program() {
	local none='state=(fault), delta=(fault), pair=(fault), ratio=(fault), id=(fault), name=(fault)'
	local good='handle(state=BUSY, delta=2, pair={3,4}, ratio=-1.25, id=42, name="last", tag="good")'
	trace requests -x pointers 'handle r->state r->delta r->pair r->ratio r->next->id r->next->name:string tag:string'
	expect_equal "$out" "$good" \
		"handle($none, tag=\"null\")" \
		'handle(state=DEAD, delta=-3, pair={-1,2}, ratio=0.5, id=(fault), name=(fault), tag="end")' \
		"$good" \
		"handle($none, tag=\"unmapped\")" \
		"handle($none, tag=\"wild\")" \
		'handle(state=IDLE, delta=-16, pair={5,6}, ratio=2.5, id=(fault), name=(fault), tag="stray")' \
		'handle(state=IDLE, delta=0, pair={0,0}, ratio=0, id=(fault), name=(fault), tag="zeros")'
}

test_a_zero_in_a_program_is_no_fault_on_tracefs() {
	trace requests --engine events -x pointers 'handle r->id r->pair tag:string' \
		--filter 'tag == "zeros" || tag == "null"'
	expect_equal "$out" 'handle(id=(fault), pair=(fault), tag="null")' 'handle(id=0, pair={0,0}, tag="zeros")'
	expect_no_probes
}

test_a_zero_in_the_kernel_is_no_fault_on_tracefs() {
	local middle lines
	middle="middle=+8($(kernel_register 1))"
	trace writes --engine events "ksys_write $middle:s32"
	mapfile -t lines <<<"$out"
	expect_equal "${lines[1]} ${lines[2]}" 'ksys_write(middle=(fault)) ksys_write(middle=0)'
	# An unmapped page shows too, where the kernel has a symstr for a zero.
	grep -q symstr "$TRACEFS/README" || return 0
	probe "ksys_write $middle:symstr"
	traced ./pointers writes
	[[ $(hit_values ksys_write pointers | sed -n 3p) == *'=(fault)' ]] ||
		expect_equal "${lines[4]}" 'ksys_write(middle=(fault))'
}

test_bad_pointers_at_a_return_in_json() {
	local good='{"id":7,"pair":[3,4],"next":"0x0"}' none='{"id":null,"pair":null,"next":null}'
	probe --trace --json -x pointers 'handle%return $retval->id $retval->pair next=$retval->next->next' -- ./pointers requests
	expect_equal "$(json_arguments)" "$good" "$none" '{"id":42,"pair":[-1,2],"next":null}' "$good" "$none" "$none" \
		'{"id":9,"pair":[5,6],"next":null}' '{"id":0,"pair":[0,0],"next":null}'
}

test_bad_pointers_in_the_kernel() {
	local buffer
	buffer=$(kernel_register 1)
	dmesg -c >/dev/null
	trace writes "ksys_write one=+0($buffer):s32 two=+0($buffer):s16[2] byte=+u4($buffer):u8"
	expect_lacks "$(dmesg)" WARNING
	# Without that type, nothing tells of an unmapped page where a value may be text.
	grep -q symstr "$TRACEFS/README" || out=$(sed -E '5s/=(\{[^}]*\}|-?[0-9]+)/=(fault)/g' <<<"$out")
	expect_equal "$out" 'ksys_write(one=11, two={11,0}, byte=244)' \
		'ksys_write(one=(fault), two=(fault), byte=(fault))' \
		'ksys_write(one=0, two={0,0}, byte=0)' \
		'ksys_write(one=11, two={11,0}, byte=244)' \
		'ksys_write(one=(fault), two=(fault), byte=(fault))' \
		'ksys_write(one=1094795585, two={16705,16705}, byte=65)' \
		'ksys_write(one=(fault), two=(fault), byte=(fault))'
}

open_function() { grep -ow -m 1 'do_filp_open\|do_file_open' /proc/kallsyms || fail 'no function opens files'; }

# "/" is opened for reading, and "/nope" fails.
test_error_pointer_at_a_kernel_return() {
	trace writes "$(open_function)%return mode=\$retval->f_inode->i_mode first=\$retval->f_pos"
	expect_equal "$(tail -n 2 <<<"$out" | cut -d '(' -f 2-)" "mode=$((16#$(stat -c %f /))), first=0)" 'mode=(fault), first=(fault))'
}

test_long_text_neither_faults_nor_overflows() {
	dmesg -c >/dev/null
	trace texts -x pointers 'scan a=text:u8[2] b=other:u8[2] c=text[1]'
	expect_matches "$out" '^scan\(a=\{65,65\}, b=\{115,104\}, c=65\)
scan\(a=\{65,65\}, b=\{65,65\}, c=65\)
scan\(a=\{0,[0-9]+\}, b=\(fault\), c=[0-9]+\)$'
	expect_lacks "$(dmesg)" WARNING
}

test_long_text_does_not_overflow_on_tracefs() {
	dmesg -c >/dev/null
	trace texts --engine events -x pointers 'scan a=text:u8[2] b=other:u8[2] c=text[1]'
	expect_contains "$out" 'scan(a={65,65}, b={115,104}, c=65)'
	expect_lacks "$(dmesg)" WARNING
}

test_sites_that_differ_share_an_event() {
	trace requests -x pointers 'note id'
	expect_equal "$out" 'note(id=1)' 'note(id=7)'
}

test_many_values_still_fit() {
	local arguments=() i
	for ((i = 0; i < 70; i++)); do arguments+=("v$i=+$i($(kernel_register 0)):u8"); done
	trace requests -x pointers "handle ${arguments[*]}"
	expect_contains "$(sed -n 1p <<<"$out")" 'handle(v0=7, v1=0, v2=0, v3=0, v4=1,'
	expect_equal "$(sed -n 2p <<<"$out" | grep -o '=(fault)' | wc -l)" 70
}

EVERY_TYPE='every a=n->u8:u8 b=n->s8:s8 c=n->u16:u16 d=n->s16:s16 e=n->u32:u32 f=n->s32:s32 g=n->u64:u64 h=n->s64:s64
	i=n->s8:x8 j=n->s16:x16 k=n->s32:x32 l=n->s64:x64 m=n->s8:u o=n->u8:s p=n->u16:x q=n->u32:b4@28/32
	r=n->letters:string s=n->letters:ustring t=n->letters:u8[3] u=n->words:string[2] v=n->words:ustring[2] after'
EVERY_VALUE='a=200 b=-100 c=60000 d=-30000 e=4000000000 f=-2000000000 g=18446744073709551614 h=-9223372036854775807'\
' i=0x9c j=0x8ad0 k=0x88ca6c00 l=0x8000000000000001 m=156 o=-56 p=0xea60 q=14'\
' r="abc" s="abc" t={97,98,99} u={"one","two"} v={"one","two"} after=1'

test_every_type_is_recorded() {
	probe -x pointers "${EVERY_TYPE//$'\n'/}"
	run_perf 0 record -e probe_pointers:every ./pointers types
	run_perf 0 script
	expect_equal "$(sed -n '1s/.*) a=/a=/p' <<<"$out")" "$EVERY_VALUE"
	expect_contains "$(sed -n 3p <<<"$out")" 'u={(fault),"two"} v={(fault),"two"} after=3'
}

test_every_type_is_traced() {
	trace types --calls -x pointers "${EVERY_TYPE//$'\n'/}"
	expect_equal "$(sed -n 1p <<<"$out")" "every(${EVERY_VALUE// /, })"
	expect_equal "$(sed -n 2p <<<"$out")" \
		"every($(printf '%s=(fault), ' {a..m} {o..t})u={(fault),(fault)}, v={(fault),(fault)}, after=2)"
	expect_contains "$(sed -n 3p <<<"$out")" 'u={(fault),"two"}, v={(fault),"two"}, after=3)'
	probe --trace --json -x pointers "${EVERY_TYPE//$'\n'/}" -- ./pointers types
	expect_equal "$(json_arguments | sed -n 1p)" \
		'{"a":200,"b":-100,"c":60000,"d":-30000,"e":4000000000,"f":-2000000000,"g":"18446744073709551614","h":-9223372036854775807,"i":"0x9c","j":"0x8ad0","k":"0x88ca6c00","l":"0x8000000000000001","m":156,"o":-56,"p":"0xea60","q":14,"r":"abc","s":"abc","t":[97,98,99],"u":["one","two"],"v":["one","two"],"after":1}'
	expect_contains "$(json_arguments | sed -n 3p)" '"u":[null,"two"]'
}

# Those that only some kernels have are tried where the kernel lists them.
test_types_of_the_kernel() {
	local buffer spec script_line trace_line json_line
	buffer=$(kernel_register 1)
	spec="ksys_write c=\$comm" script_line='c="pointers"' json_line='"c":"pointers"'
	local -A counter=([amd64]=%ip [ppc64el]=%nip [arm64]=%pc)
	spec+=" s=${counter[$ARCH]}:symbol" script_line+=' s=ksys_write\+0x[0-9a-f]+' json_line+=',"s":"ksys_write\+0x[0-9a-f]+"'
	if grep -q 'string, symbol.*char\|x8/16/32/64, char' "$TRACEFS/README"; then
		spec+=" l=+0($buffer):char" script_line+=" l='A'" json_line+=',"l":65'
	fi
	if grep -q symstr "$TRACEFS/README"; then
		spec+=" t=${counter[$ARCH]}:symstr" script_line+=' t="ksys_write\+0x[0-9a-fx/]+"' json_line+=',"t":"ksys_write\+0x[0-9a-fx/]+"'
	fi
	trace_line=${script_line// /, }
	trace writes "$spec"
	expect_matches "$(sed -n 6p <<<"$out")" "^ksys_write\($trace_line\)$"
	probe --trace --json "$spec" -- ./pointers writes
	expect_matches "$(json_arguments | sed -n 6p)" "^\{$json_line\}$"
	probe "$spec"
	run_perf 0 record -e probe:ksys_write ./pointers writes
	run_perf 0 script
	expect_matches "$(sed -n 6p <<<"$out")" "\) $script_line$"
}

# expect_filtered FILTER VALUE...: the last value of each line that it lets through.
expect_filtered() {
	trace "${traced[@]}" --filter "$1"
	expect_equal "$(sed -E 's/.*= ?//; s/[")]//g' <<<"$out")" "${@:2}"
}

test_a_filter_never_matches_a_fault() {
	local traced=(requests -x pointers 'handle r->state id=r->next->id r->name:string tag:string')
	expect_filtered 'state == IDLE' stray zeros
	expect_contains "$err" '3 hits are left out because the filter met a (fault)'
	expect_filtered '!(state == BUSY)' end stray zeros
	expect_filtered 'id == 42 || id == 0' good good
	expect_filtered 'name != "first"' end stray
	expect_filtered 'comm == "pointers" && (id != 42 || tag ~ "w*" || comm == "other")' wild
}

test_a_filter_sees_signs_and_fractions() {
	local traced=(requests -x pointers 'handle r->delta r->ratio r->is_done r->flags tag:string')
	expect_filtered 'delta < 0 && delta != -16' end
	expect_filtered 'ratio < -1 || ratio == 0.5' good end good
	expect_filtered 'is_done == true && flags & 4' end
	traced=(types -x pointers 'every n->single n->u8 n->s8 after')
	expect_filtered 'single == 0.1 && u8 != 456 && s8 < 200' 1 3
	traced=(types -x pointers 'split h.high')
	expect_filtered 'high == -2' -2
}

test_a_filter_sees_results_as_printed() {
	local traced=(types --calls -x pointers narrow natural next_state is_odd) function
	expect_filtered 'ret < 0' -1
	expect_contains "$err" 'ret is never negative'
	expect_filtered 'ret > 1' 4294967295 DEAD
	function=$(open_function)
	traced=(writes --calls "$function")
	trace "${traced[@]}" --filter 'ret < 0'
	expect_equal "$(tail -n 1 <<<"$out")" "$function() = -2 ENOENT"
	expect_lacks "$out" 0x
	trace "${traced[@]}" --filter 'ret >= 0'
	expect_contains "$out" ' = 0x'
	expect_lacks "$out" ENOENT
}

test_bits_without_their_sign_say_so() {
	trace types -x pointers 'split h.high'
	expect_equal "$out" 'split(high=-2)'
	expect_equal "$err" ''
	probe -x pointers 'handle r->delta r->flags'
	traced ./pointers requests
	expect_equal "$(hit_values handle | sed -n 3p)" 'delta_bits=29 flags=5'
}

# Long strings overwrite its memory, so a uprobe may have only one, and none that tests a read.
if [[ ${KERNEL:-} == amd64-5.10 ]]; then
	unset -f test_bad_pointers_at_a_return_in_json test_every_type_is_{recorded,traced} test_a_filter_never_matches_a_fault

	test_bad_pointers_in_a_program() {
		local spec='handle r->state r->next->id tag:string'
		probe --trace -n -x pointers "$spec"
		expect_equal "$(grep -o ':string' <<<"$out" | wc -l)" 1
		trace requests -x pointers "$spec" --filter 'tag != "unmapped" && tag != "stray"'
		expect_equal "$out" 'handle(state=BUSY, id=42, tag="good")' 'handle(state=(fault), id=(fault), tag="null")' \
			'handle(state=DEAD, id=(fault), tag="end")' 'handle(state=BUSY, id=42, tag="good")' \
			'handle(state=(fault), id=(fault), tag="wild")' 'handle(state=IDLE, id=(fault), tag="zeros")'
	}
fi
