# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# --export, --apply, --undo, --from and --explain.

# shellcheck source=tests/lib/pieces.sh
source "$TOP/tests/lib/pieces.sh"
# shellcheck source=tests/lib/faults.sh
source "$TOP/tests/lib/faults.sh"

setup() {
	build_program program
	build_program rebuilt -O1
	build_program anonymous -Wl,--build-id=none
	build_vmlinux vmlinux
	build_module pieces.ko
	strip -o stripped program
	build_faults
}

specs=(-a 'plain number request->next->path:string' -a inlined -a plain%return)

export_plan() {
	cp "$FIXTURES/program" .
	probe -x program --export plan "${specs[@]}"
	cp "$FIXTURES/stripped" program
}

# running FILE NOTES: the kernel then reports FILE's build ID at NOTES in sysfs.
running() {
	export PERF_PROBE_SYSFS=$PWD/sys
	mkdir -p "sys/${2%/*}"
	objcopy -O binary -j .note.gnu.build-id "$1" "sys/$2"
}

test_apply_writes_what_add_would_without_symbols() {
	cp "$FIXTURES/program" .
	probe -x program "${specs[@]}"
	mv tracefs/uprobe_events added
	fake_tracefs
	export_plan
	expect_equal "$(<tracefs/uprobe_events)" ''
	probe --apply plan
	expect_equal "$err" 'Added event: probe_program:'{plain,inlined,plain__return}
	expect_equal "$(<tracefs/uprobe_events)" "$(<added)"
	probe --apply - <plan
	expect_equal "$err" 'Unchanged event: probe_program:'{plain,inlined,plain__return}
	expect_equal "$(<tracefs/uprobe_events)" "$(<added)"
}

test_apply_is_all_or_nothing_and_keeps_what_was_there() {
	export_plan
	probe --apply plan
	with_faults probe -d 'inlined|plain__return'
	with_faults FAULT_AT=3 FAULT_ERRNO=22 probe_fails 'Nothing was added.' --apply plan
	expect_equal "$(cut -d' ' -f1 tracefs/uprobe_events)" p:probe_program/plain
	probe --apply plan --json
	expect_contains "${out//[[:space:]]/}" '"unchanged":["probe_program:plain"],"added":["probe_program:inlined",'
}

test_dry_runs_change_nothing() {
	export_plan
	probe -n --apply plan
	expect_equal "$(<tracefs/uprobe_events)" ''
	probe --apply plan
	probe -n --apply plan --undo
	expect_lacks "$(<tracefs/uprobe_events)" '-:'
}

test_other_events_of_the_same_name_are_left_alone() {
	local theirs
	export_plan
	probe --apply plan
	sed -i 's/number=%di/number=%dx/' tracefs/uprobe_events
	theirs=$(head -n1 tracefs/uprobe_events)
	probe_fails 'with other sites or values' --apply plan
	with_faults probe --apply plan --undo
	expect_contains "$err" 'Those are left alone.'
	expect_equal "$(<tracefs/uprobe_events)" "$theirs"
}

test_undo_needs_no_target_and_can_be_repeated() {
	export_plan
	probe --apply plan
	rm program
	with_faults BUSY_EVENT=probe_program/plain probe_fails 'plain is in use' --apply plan --undo
	with_faults probe --apply plan --undo
	expect_equal "$err" 'Removed event: probe_program:plain'
	with_faults probe --apply plan --undo
	expect_equal "$(<tracefs/uprobe_events)" ''
}

test_another_build_is_refused() {
	export_plan
	cp "$FIXTURES/rebuilt" program
	probe_fails "the build ID is $(build_id program) here" --apply plan
	cp "$FIXTURES/anonymous" program
	probe_fails 'the build ID is missing here' --apply plan
	probe_fails 'has no build ID' -x program --export other plain
	expect_equal "$(<tracefs/uprobe_events)" ''
	probe --apply plan -x "$FIXTURES/stripped"
	expect_contains "$(<tracefs/uprobe_events)" " $FIXTURES/stripped:"
}

test_program_that_was_installed_again_is_not_called_unchanged() {
	export_plan
	probe --apply plan
	cp program new && mv new program
	probe_fails 'has been replaced since' --apply plan
	with_faults probe --apply plan --undo
	probe --apply plan
	expect_contains "$err" 'Added event'
}

test_path_that_tracefs_cannot_spell() {
	local name=$'a b#\n-:c' link
	cp "$FIXTURES/program" "$name"
	probe -x "$PWD/$name" --export plan plain
	[[ ! -e tracefs/perf-probe ]]
	probe --apply plan
	probe --apply plan
	expect_matches "$(<tracefs/uprobe_events)" '^p:probe_a/plain ([^[:space:]#]*):0x[0-9a-f]*$'
	link=${BASH_REMATCH[1]}
	[[ $link -ef $name ]]
}

test_kernel_sites_count_from_its_start() {
	local vmlinux=$FIXTURES/vmlinux
	probe -k "$vmlinux" --export plan plain
	running "$FIXTURES/rebuilt" kernel/notes
	probe_fails 'another build of the running kernel' --apply plan
	running "$vmlinux" kernel/notes
	probe --apply plan
	expect_equal "$(<tracefs/kprobe_events)" \
		"p:probe/plain _text+$(($(address_of "$vmlinux" plain) - $(address_of "$vmlinux" _text)))"
}

test_loaded_module_is_checked() {
	probe -m "$FIXTURES/pieces.ko" --export plan plain
	running "$FIXTURES/rebuilt" module/pie_ces/notes/.note.gnu.build-id
	touch sys/module/pie_ces/initstate
	probe_fails 'another build of the module pie_ces' --apply plan
	running "$FIXTURES/pieces.ko" module/pie_ces/notes/.note.gnu.build-id
	probe --apply plan
	expect_equal "$(<tracefs/kprobe_events)" 'p:probe/plain pie_ces:plain+0'
}

test_damaged_plans_write_nothing() {
	local edit message
	export_plan
	while IFS='|' read -r edit message; do
		sed "$edit" plan >damaged
		probe_fails "$message" --apply damaged
	done <<-'END'
		$d|is not valid JSON
		d|is empty
		s/perf-probe-plan/other/|is JSON, but not a plan
		s/"version": 1/"version": 2/|is a plan of version 2
		s/x86_64/ppc64le/;s/%[ds]i/%gpr3/|The plan is for ppc64le
		s/"return": true/"return": "yes"/|probe 4: "return" must be true or false
		s/"offset": "0x/&1/|does not have the code of plain
		s/"path": "\//"path": "/|"path" must be absolute
		s/"%di"/"%di\\n-:theirs"/|cannot be written to tracefs
		s/"%di"/"%di x=%si"/|cannot be written to tracefs
		s/"s32"/"s32#"/|cannot be written to tracefs
		s/"number"/"a=%si b"/|is not a C identifier
		s/"event": "plain"/"event": "x \/bin\/sh:1"/|is not a C identifier
		s/"event": "inlined"/"event": "plain"/|differ in kind or in arguments
	END
	expect_equal "$(<tracefs/uprobe_events)" ''
}

test_export_replaces_only_a_plan() {
	export_plan
	cp plan before
	probe_fails 'not found' -x "$FIXTURES/program" --export plan absent
	cmp plan before
	probe_fails 'exists and is not a plan' -x "$FIXTURES/program" --export program plain
	probe -x "$FIXTURES/program" --export plan plain
	probe -x "$FIXTURES/program" --export - plain
	expect_equal "$out" "$(<plan)"
}

test_export_through_a_link_is_whole_or_nothing() {
	local status=0
	mkdir store
	probe -x "$FIXTURES/program" --export store/plan plain
	chmod 640 store/plan
	cp store/plan before
	ln -s store/plan link
	# No file may grow past 1 KB, as on a full disk.
	(trap '' XFSZ && ulimit -f 1 && "$PERF" probe -x "$FIXTURES/program" --export link "${specs[@]}" 2>errors) || status=$?
	expect_equal "$status $(ls store)" '1 plan'
	expect_contains "$(<errors)" 'Failed to write link'
	cmp store/plan before
	probe -x "$FIXTURES/program" --export link "${specs[@]}"
	expect_equal "$(readlink link) $(stat -c %a store/plan)" 'store/plan 640'
	probe -x "$FIXTURES/program" --export /dev/stdout "${specs[@]}"
	expect_equal "$out" "$(<store/plan)"
}

test_specs_from_a_file_as_people_save_it() {
	local file expected
	probe -x "$FIXTURES/program" --export - "${specs[@]}"
	expected=$out
	printf '%s\n' '# Requests' "${specs[1]}" '' $'\t inlined  # both copies' plain%return >plain
	sed '1s/^/\xef\xbb\xbf/; s/$/\r/' plain >windows
	printf %s "$(<plain)" | tr '\n' '\r' >unfinished
	for file in plain windows unfinished; do
		probe -x "$FIXTURES/program" --export - --from $file
		expect_equal "$out" "$expected"
	done
	printf '\r\nabsent\r\n' >>windows
	probe_fails 'That is line 7 of standard input.' -x "$FIXTURES/program" --from - <windows
	expect_equal "$(<tracefs/uprobe_events)" ''
}

test_explain_agrees_with_addr2line() {
	local program=$FIXTURES/program address
	probe -x "$program" --explain inlined
	address=$(awk '$1 == "address" { print $2; exit }' <<<"$out")
	expect_contains "$out" "inlined in  $(addr2line -fipe "$program" "$address" | sed -n 's/ (disc.*//; s/ (inlined by) //p')"
	probe -x "$program" --explain "$address"
	expect_equal "$(sed -En 's/^  (function|inlined in) +//p' <<<"$out")" \
		"$(addr2line -fipe "$program" "$address" | sed 's/ (disc.*//; s/ (inlined by) //')"
	expect_equal "$(<tracefs/uprobe_events)" ''
}

test_explain_names_files_and_values() {
	objcopy --only-keep-debug "$FIXTURES/program" program.debug
	objcopy -S --add-gnu-debuglink=program.debug "$FIXTURES/program" program
	probe -x program --explain 'plain number'
	expect_contains "$out" "debug info  $PWD/program.debug"
	expect_contains "$out" "$(printf 'address     %#x in .text' "$(address_of program.debug plain)")"
	expect_matches "$out" 'value +number = .*%di'
}

test_options_that_a_plan_has_settled_are_not_ignored_in_silence() {
	export_plan
	probe --apply plan --maxactive 5 -f
	expect_contains "$err" 'Warning: --maxactive has no effect with --apply.'
	expect_contains "$err" 'Warning: --force has no effect with --apply.'
}

test_dry_export_says_that_it_wrote_nothing() {
	probe -n -x "$FIXTURES/program" --export plan plain
	expect_equal "$err" 'Would export 1 probe to plan.'
	[[ ! -e plan ]]
}

# Stand-ins for ssh and sudo run the command here, so the three hosts are one.
test_ssh_example_of_the_manual() {
	export_plan
	mv plan reads.json
	mkdir bin
	ln -s "$PERF" bin/perf-probe
	printf '#!/bin/sh\nshift 2 && exec "$@"\n' >bin/ssh
	chmod +x bin/ssh
	sed -n '/^for host/,/^done/p' "$TOP/Documentation/plans.adoc" | PATH=$PWD/bin:$PATH sh >output 2>&1
	expect_equal "$(cut -d' ' -f1 output | uniq -c | xargs)" '3 Added 6 Unchanged'
}

test_variable_of_a_module_must_stay_the_same_one() {
	echo 'static volatile int level = 1; int get(void) { return level; }' >level.c
	$CC -g -O2 -Wl,--build-id -r -nostdlib -o level.ko level.c
	probe_fails 'at a run-time address' -m ./level.ko --export plan 'get at=@0xffffffffc0001000'
	probe -m ./level.ko --export plan 'get level'
	running level.ko module/level/notes/.note.gnu.build-id
	echo live >sys/module/level/initstate
	mkdir -p proc
	export PERF_PROBE_PROCFS=$PWD/proc
	printf '0 d level\t[level]\n' >proc/kallsyms
	probe -n --apply plan
	sed 's/@level+0/@0xffffffffc0001000/' plan >old
	probe_fails 'at a run-time address' --apply old
	printf '0 d level\t[other]\n' >>proc/kallsyms
	probe_fails 'which another symbol of this kernel has too' --apply plan
	expect_equal "$(<tracefs/kprobe_events)" ''
}
