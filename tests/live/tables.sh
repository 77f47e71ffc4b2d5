# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2016 # awk has the dollars
# --by, --sum and --hist, against what awk makes of the program's own log.
# kernels: amd64-nodebug amd64-6.12 amd64-sid ppc64el-6.1 arm64-6.1
source "$TOP/tests/lib/tracing.sh"

setup() { $CC -g -O2 -pthread -fno-omit-frame-pointer -o tallies "$SOURCES/tallies.c"; }

# table 'MODE...' ARGUMENT...: sets $out to the table, with single spaces. The program writes ./log.
table() {
	probe --trace "${@:2}" -- bash -c "exec ./tallies $1 >log"
	out=$(sed -E 's/ +/ /g; s/^ //' <<<"$out")
}

rows() { grep -E '^[0-9]+ ' <<<"$out" | grep -v '|$'; }

test_counts_and_sums_by_a_string_and_an_enum() {
	table requests -x tallies serve --by 'request->verb, request->path' --sum 'request->size'
	expect_equal "$out" 'COUNT SUM(request->size) request->verb request->path' \
		"$(awk '{ key = $1 " \"" $2 "\""; count[key]++; sum[key] += $3 }
			END { for (key in count) print count[key], sum[key], key }' log | sort -k2,2nr)"
}

test_results_and_calls_that_do_not_return() {
	table requests -x tallies serve --by ret
	expect_equal "$(rows | sort)" "$(cut -d ' ' -f 4 log | sort | uniq -c | sed 's/^ *//; s/none/(no return)/' | sort)"
	table requests -x tallies 'serve path=request->path' --by path --sum 'request->size' --filter 'ret == 2' --top 1
	expect_equal "$(rows)" "$(awk '$4 == 2 { count[$2]++; sum[$2] += $3 }
		END { for (key in count) print count[key], sum[key], "\"" key "\"" }' log | sort -k2,2nr | head -n 1)"
	[[ $out == *"[2 more groups, with "*" of the $(grep -c ' 2$' log) hits]" ]] || fail "$out"
}

test_a_histogram_of_signed_numbers() {
	local sizes least median p99 most
	table requests -x tallies serve --hist 'request->size'
	mapfile -t sizes < <(cut -d ' ' -f 3 log | sort -n)
	read -r _ least median p99 most _ < <(rows)
	expect_equal "$least $most" "${sizes[0]} ${sizes[199]}"
	((median / 10 == sizes[99] / 10 && p99 / 10 == sizes[197] / 10)) || fail "$out"
	expect_equal "$(sed -nE 's/^(-19 - -10|200 - 499) ([0-9]+) .*/\2/p' <<<"$out")" \
		"$(awk '$3 >= -19 && $3 <= -10' log | wc -l)" "$(awk '$3 >= 200 && $3 <= 499' log | wc -l)"
}

test_a_fault_is_a_group_and_no_number() {
	table null -x tallies serve --by 'request->path' --sum 'request->size' --json
	expect_equal "$(tr -d ' ' <<<"$out")" \
		'{"version":1,"type":"group","key":{"request->path":"/a"},"text":{"request->path":"\"/a\""},"count":1,"sum":5,"summed":1}' \
		'{"version":1,"type":"group","key":{"request->path":null},"text":{"request->path":"(fault)"},"count":1,"sum":0,"summed":0}' \
		'{"version":1,"type":"table","groups":2,"count":2,"complete":true,"unplaced":0,"lost":0,"caveats":[]}'
}

test_durations_by_caller_through_a_tail_call() {
	table naps -x tallies nap --by caller --hist duration --json
	expect_equal "$(sed -nE 's/.*"key": ?\{"caller": ?"([a-z]+)".*"hist": ?\{"count": ?([0-9]+), ?"min_ns": ?([0-9]+).*/\1 \2 \3/p' <<<"$out" |
		awk '{ print $1, $2, ($3 >= 3e8 ? "long" : $3 >= 1e6 ? "short" : "too short") }')" 'quick 5 short' 'slow 2 long'
}

test_folded_stacks() {
	table naps -x tallies rest:1 --by comm --folded
	expect_equal "$(sed -E 's/^tallies;.*main;([a-z]+).* /\1 /' <<<"$out")" 'quick 10' 'slow 2'
}

# With perf stopped, these would overflow these rings many times.
test_counts_are_exact_at_any_rate() {
	local run='kill -STOP $PPID; ./tallies threads 2000; kill -CONT $PPID'
	probe --trace -x tallies work --mmap-pages 1 --by 'n & 1' --sum n -- bash -c "$run"
	expect_equal "$(sed -E 's/ +/ /g; s/^ //' <<<"$out")" 'COUNT SUM(n) n & 1' '2000 2000000 1' '2000 1998000 0'
	probe --trace -x tallies work --mmap-pages 16 --summary -q -- bash -c "$run"
	[[ $out == $'\nwork: 4000 calls, min '* && $out != *lost* ]] || fail "$out"
}

test_hits_that_find_no_place_are_told() {
	local placed unplaced
	probe --trace -x tallies work --mmap-pages 1 --by n -- bash -c 'kill -STOP $PPID; ./tallies threads 2000; kill -CONT $PPID'
	placed=$(awk '/^ *[0-9]+ +[0-9]+$/ { sum += $1 } END { print sum }' <<<"$out")
	unplaced=$(sed -nE 's/^\[([0-9]+) hits could not be placed.*/\1/p' <<<"$out")
	((unplaced > 0 && placed + unplaced == 4000)) || fail "$placed and $unplaced"
}

test_intervals_add_up() {
	table naps -x tallies nap --sum microseconds --interval 0.2
	(($(grep -c '^COUNT' <<<"$out") > 2)) || fail "$out"
	expect_equal "$(rows | awk '{ count += $1; sum += $2 } END { print count, sum }')" '7 605000'
}

test_each_interval_has_its_own_extremes() {
	table bursts -x tallies work --hist n --interval 0.5
	# A burst may lie across two intervals.
	expect_matches "$(rows | cut -d ' ' -f 2,5 | xargs)" '^1000 (1000 1099 )?1099 1050 1050 1020 (1020 1030 )?1030$'
}

test_a_sum_beyond_64_bits_does_not_wrap_around() {
	table "huge $((1 << 62))" -x tallies work --sum n
	expect_equal "$(rows)" "3 $(awk 'BEGIN { printf "%.6g", 3 * 2 ^ 62 }') work"
	table "huge $((1 << 62))" -x tallies work --hist n --json
	expect_matches "$out" "\"mean\": ?$((1 << 62)),"
	table "huge $((-1 << 61))" -x tallies work --sum n
	expect_equal "$(rows)" "3 $((-3 << 61)) work"
}

test_a_process_whose_main_thread_has_ended() {
	./tallies orphan &
	until grep -q zombie /proc/$!/status; do :; done
	probe --trace -x tallies work --by n,caller -p $! --duration 5
	expect_matches "$out" '1 +7 +work_late'
}

test_results_and_callers_in_the_kernel() {
	table 'reads 400' sys_read --by comm,ret --filter 'count > 90 && count < 95'
	expect_equal "$(rows)" '100 tallies -9 EBADF' '100 tallies 92' '100 tallies 93' '100 tallies 94'
	table 'reads 400' read_zero --by caller --hist duration
	expect_equal "$(rows | cut -d ' ' -f 1,6-)" '300 vfs_read'
	table 'reads 400' read_zero --by caller
	expect_equal "$(rows)" '300 vfs_read'
}
