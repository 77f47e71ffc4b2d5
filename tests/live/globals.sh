# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Globals of programs, against their own log. Linux 5.10 adds the offset of "@+OFFSET" twice.
# kernels: amd64-nodebug amd64-5.10 ppc64el-6.1 arm64-6.1

setup() {
	$CC -g -O2 -o globals "$SOURCES/globals.c"
	$CC -g -O2 -no-pie -o fixed "$SOURCES/globals.c"
	$CC -g -O2 -fPIC -shared -Dmain=run -o libglobals.so "$SOURCES/globals.c"
	# The program gets the live copy of "counter".
	# shellcheck disable=SC2016
	echo 'extern int counter; int run(void); int main(void) { counter++; return run(); }' |
		$CC -no-pie -fno-pic -xc - -o user -L. -lglobals '-Wl,-rpath,$ORIGIN'
	address_of globals counter >counter.address
	old_plan entry >entry.json
	old_plan return >return.json
}

# As the first release exported it. In this program, addresses of code are file offsets.
old_plan() {
	sed "s|PROGRAM|$PWD/globals|; s/BUILD_ID/$(build_id globals)/; s/TICK/$(entry_offset globals tick)/
		s/COUNTER/$(address_of globals counter)/; s/NAME/$(address_of globals name)/
		s/x86_64/$($CC -dumpmachine | sed 's/-.*//; s/^powerpc/ppc/')/" "$SOURCES/globals-$1-plan.json"
}

field_of() { sed -n "s/^ *\"$2\": \"\(.*\)\",/\1/p" "$FIXTURES/$1.json" | head -n 1; }

# add_old_event p|r EVENT: as the first release wrote it.
add_old_event() {
	echo "$1:probe_globals/$2 $FIXTURES/globals:$(field_of entry offset) counter=$(field_of entry fetch):s32 ${3:-}" \
		>>"$TRACEFS/uprobe_events"
}

kernel_reads_file_offsets() {
	add_old_event r direct
	traced "$FIXTURES/globals"
	echo -:probe_globals/direct >>"$TRACEFS/uprobe_events"
	[[ $(hit_values direct) == "$(logged return)" ]]
}

expect_ticks() {
	traced "$FIXTURES/globals"
	expect_equal "$(hit_values "$1")" "$(logged tick | sed 's/ letter.*//; s/name/name_string/')"
}

expect_returns() {
	traced "$FIXTURES/globals"
	expect_equal "$(hit_values tick__return)" "$(logged return)"
}

test_by_name_and_by_symbol() {
	local pair
	for pair in globals:globals fixed:fixed libglobals.so:user; do
		probe -x "$FIXTURES/${pair%:*}" -a 'tick counter name=name:string letter=letters[1]:s8 hidden' \
			-a 'raw=tick counter=@counter:s32 name=+0(@name):string letter=@letters+1:s8 hidden=@hidden:s16'
		traced "$FIXTURES/${pair#*:}"
		expect_equal "$(hit_values tick)" "$(logged tick)"
		expect_equal "$(hit_values raw)" "$(logged tick)"
		probe -d '*'
	done
}

test_offset_that_the_user_gives() {
	probe -x "$FIXTURES/globals" "tick counter=@+$(<"$FIXTURES/counter.address"):s32"
	traced "$FIXTURES/globals"
	expect_equal "$(hit_values tick)" "$(logged tick | cut -d' ' -f1)"
}

test_at_a_return() {
	local program
	for program in globals fixed; do
		probe -x "$FIXTURES/$program" 'tick%return counter'
		traced "$FIXTURES/$program"
		expect_equal "$(hit_values tick__return)" "$(logged return)"
		probe -d '*'
	done
}

test_old_plan() {
	probe --apply "$FIXTURES/entry.json"
	expect_ticks tick
	probe --apply "$FIXTURES/entry.json"
	expect_equal "$err" 'Unchanged event: probe_globals:tick'
	probe --apply "$FIXTURES/entry.json" --undo
	expect_no_probes
}

test_old_cache_entry() {
	export XDG_DATA_HOME=$PWD/data
	mkdir -m 700 data data/perf-probe
	install -m 600 "$FIXTURES/entry.json" data/perf-probe/entry.json
	install -m 600 "$FIXTURES/return.json" data/perf-probe/return.json
	probe -x "$FIXTURES/globals" %tick
	expect_ticks tick
	probe -x "$FIXTURES/globals" %tick__return
	expect_returns
}

test_old_plan_of_a_return() {
	probe --apply "$FIXTURES/return.json"
	expect_returns
	probe --apply "$FIXTURES/return.json" --undo
	if kernel_reads_file_offsets; then
		probe --uretprobe --apply "$FIXTURES/return.json"
		expect_returns
		probe --apply "$FIXTURES/return.json" --undo
	else
		probe_fails 'this kernel adds that offset twice' --uretprobe --apply "$FIXTURES/return.json"
	fi
	expect_no_probes
}

test_event_that_an_old_plan_has_left() {
	local name
	name=$(sed -n 's/.*"\(+0(@.*)\)".*/\1/p' "$FIXTURES/entry.json")
	if kernel_reads_file_offsets; then
		add_old_event p tick "name_string=$name:string"
		probe --apply "$FIXTURES/entry.json"
		expect_equal "$err" 'Unchanged event: probe_globals:tick'
		run_perf 0 record -e probe_globals:tick -- "$FIXTURES/globals"
	else
		add_old_event p tick "name_string=$name:string"
		probe_fails 'this kernel adds that offset twice' --apply "$FIXTURES/entry.json"
		run_perf 1 record -e probe_globals:tick -- "$FIXTURES/globals"
		expect_contains "$err" 'this kernel adds that offset twice'
	fi
	probe --apply "$FIXTURES/entry.json" --undo
	expect_no_probes
}
