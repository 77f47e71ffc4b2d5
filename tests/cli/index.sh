# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# The index on disk changes how long an answer takes, and nothing else.
# needs: bsdutils

# shellcheck source=tests/lib/pieces.sh
source "$TOP/tests/lib/pieces.sh"

# It takes some thousands of symbols for their order to be worth saving.
setup() {
	seq -f 'n%g: .byte 0' 2100 >symbols.s
	build_program program symbols.s -Wa,--noexecstack
}

before_each() {
	fake_tracefs
	export XDG_CACHE_HOME=$PWD/cache
	INDEX=cache/perf-probe
	cp "$FIXTURES/program" .
	QUESTION=(-x program -D 'plain number' -D inlined -D "e=pieces.c:$(($(line_of "$SOURCES/pieces.c" ' plain(') + 2))")
	probe --no-index "${QUESTION[@]}"
	EXPECTED=$out
	expect_contains "$out" "/program:$(entry_offset program plain) number=%di:s32"
}

# ask USED BUILT: how many index files the answer comes from, and how many are made anew.
ask() {
	probe -v "${QUESTION[@]}"
	expect_equal "$out" "$EXPECTED"
	expect_equal "$(grep -c '^Using the index' <<<"$err") $(grep -c '^Indexing' <<<"$err")" "$1 $2"
}

test_made_on_first_use_and_named_by_build_id() {
	[[ ! -e cache ]] || fail '--no-index has left something'
	ask 0 4
	ask 4 0
	expect_equal "$(find "$INDEX" -name "$(build_id program)-*" -perm 600 | wc -l)" 4
	probe -v --no-index "${QUESTION[@]}"
	expect_lacks "$err" 'the index'
}

test_home_is_the_default() {
	unset XDG_CACHE_HOME
	HOME=$PWD ask 0 4
	XDG_CACHE_HOME=relative HOME=$PWD ask 4 0
	[[ -d .cache/perf-probe ]]
}

test_damage_means_a_rescan() {
	local file offset
	ask 0 4
	for file in "$INDEX"/*; do
		cp "$file" intact
		# The magic, the format, the checksum, the size and the file's identity.
		for offset in 0 8 12 16 40; do
			printf 'bad!' | dd of="$file" bs=1 seek=$offset conv=notrunc status=none
			ask 3 1
			cmp "$file" intact
		done
		truncate -s -1 "$file"
		ask 3 1
		printf 'bad!' | dd of="$file" bs=1 seek=$(($(stat -c %s intact) - 4)) conv=notrunc status=none
		probe -v "${QUESTION[@]}"
		expect_equal "$out" "$EXPECTED"
		expect_contains "$err" 'is damaged'
		cmp "$file" intact
	done
}

# The same build ID, inode and time of modification, with other code.
test_a_changed_file_is_indexed_again() {
	build_program program -Wl,--build-id=0x1234abcd1234abcd
	probe "${QUESTION[@]}"
	build_program other -O1 -Wl,--build-id=0x1234abcd1234abcd -Dinlined=renamed
	touch -r program other
	cp --preserve=timestamps other program
	probe -x program -D renamed
	probe_fails 'inlined' -x program -D inlined
}

test_what_others_can_write_is_not_trusted() {
	ask 0 4
	chmod g+w "$INDEX"/*.units.index
	ask 3 1
	mv "$INDEX"/*.files.index elsewhere
	ln -s "$PWD/elsewhere" "$(echo "$INDEX"/*.functions.index | sed s/functions/files/)"
	ask 3 1
	chmod o+w "$INDEX"
	ask 0 4
	ask 0 4
}

test_what_another_user_owns_is_not_trusted() {
	ask 0 4
	as_root chown nobody "$INDEX"/*.functions.index
	ask 3 1
	mkdir home
	as_root chown nobody home
	XDG_CACHE_HOME=$PWD/home/.cache ask 0 4
	expect_equal "$(ls -A home)" ''
}

test_nowhere_to_write() {
	touch cache
	ask 0 4
	rm cache
	expect_equal "$(ulimit -f 0 && "$PERF" probe "${QUESTION[@]}" 2>/dev/null)" "$EXPECTED"
	expect_equal "$(ls -A "$INDEX")" ''
}

test_runs_at_once() {
	local run
	for run in {1..8}; do "$PERF" probe "${QUESTION[@]}" >"out.$run" & done
	wait
	for run in {1..8}; do expect_equal "$(<"out.$run")" "$EXPECTED"; done
	ask 4 0
	expect_equal "$(find "$INDEX" -type f | wc -l)" 4
}

test_the_least_recently_used_are_evicted() {
	ask 0 4
	touch -d '9 days ago' "$INDEX"/*
	truncate -s 200M "$INDEX"/{old.index,recent.index,foreign,killed.index-new}
	touch -d '2 days ago' "$INDEX"/{old.index,foreign,killed.index-new}
	touch -d '1 day ago' "$INDEX"/recent.index
	ask 4 0
	cp program twin
	probe -x twin -D plain
	expect_equal "$(find "$INDEX" -size +1M -printf '%f\n' | sort)" foreign recent.index
	ask 4 0
}

# Waiting for the specs makes the command a long one. The sleep starts once perf has opened the pipe.
test_progress_shows_only_on_a_terminal() {
	local slow="{ sleep 1.1; echo plain; } >specs & ${PERF@Q} probe --no-index -n -x program --from specs"
	mkfifo specs
	expect_matches "$(TERM=xterm script -qec "$slow" /dev/null)" $'Indexing program: 0%\r\033\\[K'
	expect_lacks "$(TERM=xterm script -qec "$slow 2>&1 | cat" /dev/null)" Indexing
}

# boot_with ID ADDRESS: a kernel without a vmlinux, whose function 'wanted' is at ADDRESS.
boot_with() {
	mkdir -p proc/sys/kernel/random
	echo "$1" >proc/sys/kernel/random/boot_id
	echo 6.1.0-none >proc/sys/kernel/osrelease
	{
		printf '%016x T %s\n' $(($2 ? 0x1000 : 0)) _text $(($2 ? 0x1000 : 0)) _stext "$2" wanted
		printf '%016x t %s\t[module]\n' $(($2 ? 0x9000 : 0)) other
	} >proc/kallsyms
	export PERF_PROBE_PROCFS=$PWD/proc PERF_PROBE_SYSFS=$PWD/absent
}

test_kallsyms_is_kept_for_one_boot() {
	boot_with aaaa 0x1100
	probe -D wanted
	probe -v -D wanted
	expect_equal "$out" 'p:probe/wanted _text+256'
	expect_contains "$err" 'Using the index boot-aaaa'
	boot_with aaaa 0
	probe -D wanted
	expect_equal "$out" 'p:probe/wanted wanted+0'
	boot_with bbbb 0x1200
	probe -D wanted
	expect_equal "$out" 'p:probe/wanted _text+512'
}

test_kallsyms_tells_functions_from_marks() {
	boot_with aaaa 0x1100
	printf '%016x %s %s\n' 0x1200 t _save_context 0x1300 t __context_end 0x1400 w weak \
		0x1500 T __lock_text_start 0x1500 t lock >>proc/kallsyms
	probe -F --filter '*'
	expect_equal "$out" __context_end _save_context lock wanted weak
}
