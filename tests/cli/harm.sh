# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Uprobes that the kernel would accept, and that would damage the program or never fire.

# shellcheck source=tests/lib/pieces.sh
source "$TOP/tests/lib/pieces.sh"

setup() {
	build_program program "$SOURCES/hazards.S"
	strip -o stripped program
	objcopy --only-keep-debug program program.debug
}

label_offset() { file_offset "$FIXTURES/program" "$(address_of "$FIXTURES/program" "$1")"; }

test_offset_inside_an_instruction() {
	local start
	start=$(label_offset long_move)
	probe_fails 'long_move+3 is not an instruction boundary. The nearest are +0 and +10' -x "$FIXTURES/program" -D long_move+3
	probe -x "$FIXTURES/program" -D long_move+10
	probe_fails 'is not an instruction boundary' -x "$FIXTURES/stripped" -D "$(printf 0x%x $((start + 3)))"
	probe -x "$FIXTURES/stripped" -D "$(printf 0x%x $((start + 10)))"
}

test_accepted_offsets_are_those_of_objdump() {
	local start size offset accepted=''
	read -r _ _ start _ size < <(function_symbols "$FIXTURES/program" plain)
	for ((offset = 0; offset < size; offset++)); do
		! "$PERF" probe -q -x "$FIXTURES/program" -D "plain+$offset" >/dev/null || accepted+=$(printf '%x:' $((start + offset)))
	done
	expect_equal "$accepted" "$(objdump --no-show-raw-insn --disassemble=plain "$FIXTURES/program" |
		awk '/^ +[0-9a-f]+:/ { printf "%s", $1 }')"
}

test_return_probe_away_from_an_entry() {
	local reason='is not the entry of a function, which a return probe needs'
	probe_fails "$reason" -x "$FIXTURES/program" -D inside_frame%return
	probe_fails "$reason" -x "$FIXTURES/program" -D log_path.cold%return
	probe_fails "$reason" -x "$FIXTURES/stripped" -D "$(label_offset inside_frame)%return"
	probe_fails "$reason" -x "$FIXTURES/stripped" -D "$(label_offset log_path.cold)%return"
	probe -x "$FIXTURES/stripped" -D "$(label_offset long_move)%return"
	probe_fails 'has no return address' -x "$FIXTURES/program" -D _start%return
	probe_fails 'the return address, which it reads' -x libc -D _setjmp%return
}

test_instructions_that_a_uprobe_cannot_step_over() {
	probe_fails 'never lets a uprobe fire' -x "$FIXTURES/program" -D locked
	probe_fails 'would take for a jump' -x "$FIXTURES/program" -D broadcast+4
	probe -x "$FIXTURES/program" -D broadcast
	expect_contains "$out" ":$(label_offset after_broadcast)"
}

test_plt_stub() {
	local stub
	stub=$(objdump -d -j .plt "$FIXTURES/stripped" | awk '/@plt>:/ { print "0x" $1; exit }')
	probe_fails 'is a PLT stub' -x "$FIXTURES/stripped" -D "$(file_offset "$FIXTURES/stripped" "$stub")"
}

test_debug_file_as_the_program() {
	probe_fails 'is a debug file, which has no code' -x "$FIXTURES/program.debug" -D plain
}

test_path_that_tracefs_cannot_spell() {
	local name path
	for name in 'two words' 'number#1' $'two\nlines'; do
		cp "$FIXTURES/program" "$name"
		probe -x "./$name" -D plain
		read -r _ path <<<"$out"
		[[ ${path%:*} -ef $name && $path != *[\ \#]* ]] || fail "$out does not lead to $name"
	done
}

test_list_marks_stale_probes() {
	local name
	for name in kept replaced overwritten removed; do
		cp "$FIXTURES/program" $name
		probe -x $name plain
	done
	cp kept new && mv new replaced
	cat "$FIXTURES/stripped" >overwritten
	rm removed
	probe -l
	expect_equal "$(sort <<<"$out" | sed 's/ *\([^:]*\):.*)/\1/')" probe_kept \
		'probe_overwritten [stale: the file has been overwritten]' \
		'probe_removed [stale: the file has been moved or removed]' \
		'probe_replaced [stale: the file has been replaced]'
	expect_contains "$out" "(on $(entry_offset kept plain) in $PWD/replaced)"
}

# Two sections have one name and one size. movabs takes ten bytes and nop one.
test_namesake_sections_have_their_own_code() {
	cat >twins.s <<-'EOF'
		.section .text.twin, "ax", @progbits, unique, 1
		.type narrow, @function
		narrow: .fill 10, 1, 0x90; ret
		.size narrow, . - narrow
		.section .text.twin, "ax", @progbits, unique, 2
		.type wide, @function
		wide: movabs $1, %rax; ret
		.size wide, . - wide
	EOF
	as -o twins.ko twins.s
	probe -m ./twins.ko -D narrow+3
	probe_fails 'The nearest are +0 and +10' -m ./twins.ko -D wide+3
}
