# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2016 # awk and perf have the dollars
# Values that are read at the return, --time, and wide wildcards, against the program's own log.
# kernels: amd64-nodebug amd64-6.12 ppc64el-6.1 arm64-6.1
source "$TOP/tests/lib/errands.sh"

test_a_buffer_of_the_kernel_is_read_at_the_return() {
	errand seek 'ksys_read buf@ret' --filter 'count == 77'
	expect_equal "$out" "$(awk '{ print "ksys_read() = " length($4) ", buf=\"" $4 "\"" }' log)"
}

test_values_of_a_program_at_both_ends() {
	errand fill -x errands 'fill n before=*calls %return buf@ret *calls' 'count *ret'
	expect_equal "$out" "$(awk '{ print "fill(n=" $1 ", before=" $3 - 1 ") = " $2 ", buf=\"" $4 "\", calls=" $3 }' log)" \
		'count(ret=3)'
	[[ $KERNEL == amd64-nodebug ]] || return 0
	errand fill -x errands 'fill %return text=buf@ret' --filter 'n > 0 && ret > 4' --json
	expect_contains "$out" '"result":5,"errno":null,"at_return":{"text":"<199>"}'
}

test_the_time_of_day_lies_between_the_programs_own_readings() {
	[[ $KERNEL == amd64-nodebug ]] || return 0
	local before after first last time
	TZ=UTC-05:30 errand clocks -x errands 'count now=$now:u64' --time --json
	{ read -r before first && read -r after last; } <log
	expect_matches "$out" '"time":"([^"]*\+05:30)".*"now":([0-9]+)'
	time=$(date -d "${BASH_REMATCH[1]}" +%s%6N)
	((before <= time && time <= after && first <= BASH_REMATCH[2] && BASH_REMATCH[2] <= last)) || fail "$out" "$(<log)"
	TZ=UTC errand clocks -x errands count --time
	{ read -r before _ && read -r after _; } <log
	expect_matches "$out" '^([0-9:]{8}\.[0-9]{6}) errands [0-9]+  count\(\)$'
	time=$(date -ud "1970-01-01 ${BASH_REMATCH[1]}" +%s%6N)
	(((10#$time - before % 86400000000 + 86400000000) % 86400000000 <= after - before)) || fail "$out" "$(<log)"
}

test_five_hundred_functions_with_a_parameter_where_they_have_it() {
	[[ $KERNEL == amd64* ]] || return 0
	errand steps -x errands --calls 'step_* n'
	expect_equal "$out" "$(<log)"
	expect_equal "$err" "Warning: 'step_*' leaves out what cannot be timed: 1 inlined copy."
	[[ $KERNEL == amd64-nodebug ]] || return 0
	probe_fails "Failed to find 'nope'" --trace -x errands 'step_1* nope' -- true
	probe_fails 'Too many( > 400)' --trace -x errands --max-probes 400 'step_*' -- true
}

# Their return probes share one event, whose program must tell them apart.
test_each_return_of_the_kernel_goes_to_its_own_function() {
	[[ $ARCH == amd64 ]] || return 0 # elsewhere ksys_lseek is only inlined
	errand seek --calls 'ksys_[lr][se][ea][ed]* offset' --filter 'fd == 3 && comm == "errands"'
	expect_equal "$(tail -n 6 <<<"$out")" "$(awk '{ print "ksys_lseek(offset=" $2 ") = " $3 ($3 < 0 ? " EINVAL" : "")
		print "ksys_read() = " length($4) }' log)"
}
