# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2016 # variables in quotes are for the shell in the terminal
# The browser adds a probe, shows its hits and deletes it, and without root it still browses.
# kernels: amd64-6.1
# needs: tmux

# shellcheck source=tests/lib/tmux.sh
source "$TOP/tests/lib/tmux.sh"

setup() {
	$CC -g -Og -o greet "$TOP/samples/greet.c"
	$CC -g -O2 -o pointers "$SOURCES/pointers.c"
	$CC -g -O2 -DUNWINDS -o exits "$SOURCES/exits.c"
}

# What it prints on leaving goes to a file: on the screen, the length of a path decides where it wraps.
browse() {
	mountpoint -q /dev/pts || { mkdir -p /dev/pts && mount -t devpts devpts /dev/pts; }
	open_terminal sh -c "$1"' >printed; echo "status $?"; read line'
	await_browser
}

test_add_watch_and_delete() {
	browse '$PERF probe -x $FIXTURES/greet --tui greet'
	keys Tab Right Down Space Down Space Down Space w
	await 'Waiting for hits'
	"$FIXTURES/greet" | sed 's/Hello \(.*\), visit \(.*\), seat \(.*\)/greet(name="\1", visits=\2, seat=\3)/' >expected
	await '3 hits: probe_greet:greet' "$(tail -n1 expected)"
	expect_equal "$(grep -o 'greet(.*' <<<"$shown")" "$(<expected)"
	keys l d y
	await 'Removed event: probe_greet:greet' 'There are none.'
	expect_no_probes
	keys q
	await 'status 0'
}

test_passes_are_counted_beside_the_source() {
	local line
	line=$(grep -n 'printf("Hello' "$TOP/samples/greet.c" | cut -d : -f 1)
	browse '$PERF probe -x $FIXTURES/greet --tui greet'
	keys s
	await 'counting: s stops'
	"$FIXTURES/greet" >log
	await "$line       $(wc -l <log)x"
	keys s
	await '(counted)'
	expect_no_probes
	keys q
	await 'status 0'
}

test_a_failed_read_is_told() {
	local before
	probe -x "$FIXTURES/pointers" 'handle r->next->id tag=tag:string'
	before=$(<"$TRACEFS/uprobe_events")
	browse '$PERF probe --symfs . -x $FIXTURES/pointers --tui'
	keys Tab w
	await 'Waiting for hits'
	"$FIXTURES/pointers" requests
	await '8 hits: probe_pointers:handle' 'handle(id=42, tag="good")' 'handle(id=(fault), tag="null")' \
		'handle(id=(fault), tag="zeros")'
	keys c
	await 'Waiting for hits'
	keys q
	await 'status 0'
	expect_equal "$(<"$TRACEFS/uprobe_events")" "$before"
}

test_a_tail_call_is_followed() {
	browse '$PERF probe --symfs . -x $FIXTURES/exits --tui to_shared'
	keys r w
	await 'Waiting for hits'
	"$FIXTURES/exits" | sed -n 's/^to_shared.* = //p' >expected
	await '4 hits: to_shared%return' "=$(tail -n1 expected))"
	expect_equal "$(sed -n 's/.*to_shared%return(.*=\(.*\)).*/\1/p' <<<"$shown")" "$(<expected)"
	keys q
	await 'status 0'
	expect_no_probes
}

test_a_kernel_probe_outlives_the_browser() {
	browse '$PERF probe --tui do_unlinkat'
	keys Tab Down Right Down Space w
	await 'Waiting for hits'
	touch doomed
	rm doomed
	await 'do_unlinkat(name="doomed")'
	keys q
	await 'status 0'
	expect_contains "$(<printed)" "$PERF probe -a 'do_unlinkat name->name:string'"
	expect_matches "$(<"$TRACEFS/kprobe_events")" '^p:probe/do_unlinkat '
	probe -d do_unlinkat
}

# The probe follows one call at a time, and two sleep at once.
test_missed_hits_are_told() {
	echo 'r1:probe/sleeps hrtimer_nanosleep' >>"$TRACEFS/kprobe_events"
	browse '$PERF probe --symfs . -x $FIXTURES/greet --tui' # no vmlinux to wait for
	keys Tab w
	await '[Hits]'
	sleep 9999 &
	until grep -q nanosleep "/proc/$!/wchan"; do sleep 0.1; done
	sleep 0.01
	kill $!
	keys s
	await '(stopped)' 'The kernel missed'
}

test_without_root() {
	install "$PERF" "$FIXTURES/greet" /run
	browse 'HOME=/nowhere setpriv --reuid 65534 --regid 65534 --clear-groups /run/perf probe -x /run/greet --tui greet'
	keys Tab Down Space
	await 'p:probe_greet/greet /run/greet:0x' 'seat=%si:s32'
	keys a
	await sudo 'Nothing was added.'
	expect_no_probes
}
