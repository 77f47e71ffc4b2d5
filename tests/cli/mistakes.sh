# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Each ordinary mistake in tests/fixtures/mistakes.txt gets its cause and a next step.
# needs: kmod

# shellcheck source=tests/lib/pieces.sh
source "$TOP/tests/lib/pieces.sh"

# A machine whose kernel is known only from kallsyms, with the README of Linux 4.19.
build_machine() {
	mkdir -p proc/sys/kernel sys/kernel root/lib/modules/1.0/kernel no-probes locked/kernel/security
	echo 1.0 >proc/sys/kernel/osrelease
	printf 'ffffffff8100%s T %s\n' 0000 _text 0000 _stext 1000 vfs_read 2000 vfs_write 3000 do_sys_open \
		4000 _sinittext 4000 start_kernel 5000 _einittext >proc/kallsyms
	printf 'nodev\ttracefs\n' >proc/filesystems
	touch proc/{mounts,modules}
	objcopy -O binary -j .note.gnu.build-id app sys/kernel/notes
	echo 'none integrity [confidentiality]' >locked/kernel/security/lockdown
	cp pieces.ko root/lib/modules/1.0/kernel/nf_nat.ko
	echo kernel/ext4.ko >root/lib/modules/1.0/modules.builtin
	touch root/lib/modules/1.0/modules.{order,builtin.modinfo}
	PATH=$PATH:/sbin depmod -b root 1.0
	cp -r proc hidden
	sed -i 's/^[0-9a-f]*/0000000000000000/' hidden/kallsyms
	cat >README <<-'END'
		  kprobe_events		- Add/remove/show the kernel dynamic events
		place (kretprobe): [<module>:]<symbol>[+<offset>]|<memaddr>
		 fetcharg: %<register>, @<address>, $stack<index>, $stack, $retval, $comm
		     type: s8/16/32/64, u8/16/32/64, x8/16/32/64, string,
	END
}

setup() {
	build_program app
	build_program other -O1
	build_vmlinux vmlinux
	build_module pieces.ko
	build_machine
	strip -o stripped app
	strip -g -o nodebug app
	objcopy --only-keep-debug other other.debug
	head -c 3000 app >cut-off
	printf '#!/bin/sh\n' >script
	printf 'plain\nplain+x\n' >bad.specs
	printf '# nothing\n' >empty.specs
	printf '\xff\xfep\0' >wide.specs
	fake_tracefs
	"$PERF" probe -x app --export app.plan plain
	"$PERF" probe -k vmlinux --export kernel.plan plain
}

# The table is shell, as a user types it.
perf() { "$PERF" "$@"; }

test_each_mistake_is_explained() {
	local command status cause advice output actual failures=()
	local before='p:probe_app/taken /bin/sh:0x1000'
	cp -r "$FIXTURES"/. .
	cp README tracefs/
	echo "$before" >tracefs/uprobe_events
	export PERF_PROBE_PROCFS=$PWD/proc PERF_PROBE_SYSFS=$PWD/sys
	while read -r command && read -r status cause && read -r advice; do
		actual=0
		output=$(eval "$command" 2>&1 </dev/null) || actual=$?
		[[ $actual == "$status" && $output == *"$cause"* && $output == *"$advice"* && $output != *'\x0a'* ]] ||
			failures+=("\$ $command" "exit status $actual: $output")
	done < <(grep -v '^#\|^$' "$SOURCES/mistakes.txt")
	((${#failures[@]} == 0)) || fail "${failures[@]}"
	expect_equal "$(cat tracefs/?probe_events)" "$before"
}

test_no_filter_of_several_is_dropped() {
	probe -x "$FIXTURES/app" -F plain -F main --filter far_away
	expect_equal "$out" far_away main plain
}
