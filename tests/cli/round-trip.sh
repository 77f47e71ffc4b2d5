# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# From a site to its line and back, on programs drawn from fixed seeds.

# random_source SEED: functions with one statement a line, which call each other.
random_source() {
	local function left
	RANDOM=$1
	echo 'volatile int sink;'
	echo 'static void f0(int n)' $'\n{\nsink = n;\n}'
	for function in {1..5}; do
		echo "static void f$function(int n)" $'\n{'
		for ((left = 2 + RANDOM % 4; left; left--)); do
			case $((RANDOM % 4)) in
			0) echo "sink = n * $RANDOM;" ;;
			1) echo "if (sink > $RANDOM)" $'\nsink += n;' ;;
			2) echo "f$((RANDOM % function))(n + $left);" ;;
			3) echo "while (sink < n)" $'\nsink++;' ;;
			esac
		done
		echo '}'
	done
	echo 'int main(int n, char **words)' $'\n{' $'\nf'{1..5}'(n);' $'\n}'
}

# positions: what --list says of each line on standard input, with each made an event of its own.
positions() {
	awk '{ print "p:g/e" NR + 1000, $2 }' >tracefs/uprobe_events
	probe -l
	awk '{ print $3 }' <<<"$out"
}

# Every site that FILE:LINE gives is listed as a position that gives that site again. That holds
# only without optimization, which puts several lines at one address, and without inlining: the start
# of an inlined copy is listed as its call.
check_round_trip() {
	local line site position checked=0
	random_source "$1" >random.c
	gcc -g -o program random.c
	grep -n '^sink' random.c | cut -d: -f1 | while read -r line; do
		probe -x program -D "e=random.c:$line"
		echo "$out"
	done >sites
	positions <sites >listed
	while read -r _ site && read -r position <&3; do
		probe -x program -D "e=$position"
		expect_contains "$out"$'\n' " $site"$'\n'
		checked=$((checked + 1))
	done <sites 3<listed
	((checked > 5 && checked == $(wc -l <sites))) || fail "only $checked sites were checked"
}

test_site_to_line_to_site() {
	local seed
	for seed in {1..4}; do check_round_trip "$seed"; done
}
