# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# The scanner finds what libdw finds, in a real kernel and in what other toolchains write.
# kernels: amd64-6.1
# needs: clang lld llvm g++ golang-go rustc libc6-dbg time
# needs: gcc-s390x-linux-gnu gcc-i686-linux-gnu gcc-riscv64-linux-gnu
# builds: tests/tools/compare-search

# shellcheck source=tests/lib/pieces.sh
source "$TOP/tests/lib/pieces.sh"
# shellcheck source=tests/lib/debug-forms.sh
source "$TOP/tests/lib/debug-forms.sh"
# shellcheck source=tests/lib/search.sh
source "$TOP/tests/lib/search.sh"

test_vmlinux() {
	expect_matches "$("$BUILD/tests/tools/compare-search" "$(kernel_vmlinux "$KERNEL")")" \
		'^[0-9]{6} functions, .* 0 units left'
}

test_module() { agrees_with_libdw "$(kernel_module "$KERNEL" xfs)"; }
test_c_library() { agrees_with_libdw /lib/x86_64-linux-gnu/libc.so.6; }

test_other_byte_order_word_size_and_relocations() {
	local arch
	for arch in s390x i386 riscv64; do
		CC=$(compiler_prefix $arch)gcc
		build_module $arch.ko
		agrees_with_libdw $arch.ko
	done
}

test_clang() {
	forms_agree_with_libdw clang-thinlto clang-types clang-dwo5 clang-dwp4
	CC=clang build_module module.ko -w -ffunction-sections
	agrees_with_libdw module.ko
}

test_other_languages() {
	g++ -g -O2 -o shapes "$SOURCES/shapes.cc"
	agrees_with_libdw shapes
	"${RUSTC:-/usr/bin/rustc}" -g -O -o ledger "$SOURCES/ledger.rs"
	agrees_with_libdw ledger
	GOCACHE=$CACHE/go go build -o queue "$SOURCES/queue.go"
	agrees_with_libdw queue
}

test_answers_do_not_depend_on_the_index() {
	local expected target
	for target in "-k $(kernel_vmlinux "$KERNEL")" "-m $(kernel_module "$KERNEL" btrfs)"; do
		read -ra target <<<"$target"
		set -- "${target[@]}" --max-probes 5000 --partial --inexact -D 'kmalloc size' -D '*_sync_file*' -D 'e=linux/err.h:36'
		probe --no-index "$@"
		expected=$out$err
		(($(wc -l <<<"$out") > 50)) || fail 'too few probes' "$out"
		probe "$@"
		expect_equal "$out$err" "$expected"
		probe "$@"
		expect_equal "$out$err" "$expected"
	done
}

test_a_repeat_needs_little_memory() {
	set -- probe -k "$(kernel_vmlinux "$KERNEL")" -D 'tcp_sendmsg sk->sk_mark'
	"$PERF" "$@"
	/usr/bin/time -o peak -f %M "$PERF" "$@"
	(($(<peak) < 40 * 1024)) || fail "the peak is $(<peak) kB"
}
