# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Where distributions put a kernel's and a module's debug files, and which package has the source.
# needs: kmod xz-utils zstd

# shellcheck source=tests/lib/pieces.sh
source "$TOP/tests/lib/pieces.sh"

release=6.8.0-31-generic
modules=lib/modules/$release module=kernel/fs/pie_ces.ko debug=root/usr/lib/debug

setup() {
	build_module module.ko -fdebug-prefix-map="$SOURCES"=/absent
	build_vmlinux vmlinux -fdebug-prefix-map="$SOURCES"=/absent
	strip -g -o stripped.ko module.ko
}

# put FILE PATH [COMPRESSOR]
put() {
	mkdir -p "${2%/*}"
	"${3:-cat}" <"$FIXTURES/$1" >"$2"
}

# machine ID SUFFIX COMPRESSOR: with /lib in /usr, and a stripped module.
machine() {
	mkdir -p proc/sys/kernel sys root/etc
	echo $release >proc/sys/kernel/osrelease
	touch proc/modules
	echo "ID=$1" >root/etc/os-release
	ln -s usr/lib root/lib
	put stripped.ko "root/usr/$modules/$module.$2" "$3"
	touch root/$modules/modules.{order,builtin,builtin.modinfo}
	PATH=$PATH:/sbin depmod -b root $release
	export PERF_PROBE_PROCFS=$PWD/proc PERF_PROBE_SYSFS=$PWD/sys
	probe_fails 'no debug info' --symfs root -m pie_ces -D 'plain number'
}

# expect_debug_info SOURCE_PACKAGE
expect_debug_info() {
	local target
	for target in '' --module=pie_ces; do
		probe --symfs root $target -D 'plain number'
		expect_contains "$out" ' number=%di:s32'
		probe_fails "$1" --symfs root $target -L plain
	done
}

test_debian() {
	machine debian xz xz
	put module.ko $debug/$modules/$module
	put vmlinux $debug/boot/vmlinux-$release
	expect_debug_info 'package linux-source-6.8 has'
	probe_fails 'package linux-source-6.8 has' --symfs root -k $debug/boot/vmlinux-$release -L plain
	probe_fails 'Failed to find source' --symfs root -m "$FIXTURES/module.ko" -L plain
	expect_lacks "$err" package
}

test_ubuntu() {
	machine ubuntu zst zstd
	put vmlinux $debug/boot/vmlinux-$release
	for compressor in cat zstd; do
		put module.ko $debug/$modules/$module.zst $compressor
		expect_debug_info 'package linux-source-6.8.0 has'
	done
}

test_fedora() {
	machine fedora xz xz
	put module.ko $debug/$modules/$module.debug
	put vmlinux $debug/$modules/vmlinux
	expect_debug_info kernel-debuginfo-common
}

test_suse() {
	machine opensuse-tumbleweed zst zstd
	put module.ko $debug/usr/$modules/$module.debug
	put vmlinux $debug/usr/$modules/vmlinux.debug
	expect_debug_info kernel-source
	mkdir $debug/boot
	mv $debug/usr/$modules/vmlinux.debug $debug/boot/vmlinux-$release.debug
	mv $debug/usr/lib $debug/
	expect_debug_info kernel-source
}

test_arch() {
	local id
	machine arch zst zstd
	id=$(build_id "$FIXTURES/module.ko")
	put module.ko "$debug/.build-id/${id:0:2}/${id:2}.debug"
	put vmlinux root/usr/$modules/build/vmlinux
	expect_debug_info 'source package'
}
