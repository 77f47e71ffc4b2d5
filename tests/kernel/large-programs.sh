# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# A sample of the functions of Debian's own programs. It boots nothing, but installs much.
# kernels: amd64-6.1
# needs: libc6-dbg libstdc++6-12-dbg libllvm14 golang-go rustc

LIBRARIES=/usr/lib/x86_64-linux-gnu

sweep() { "$TOP/scripts/sweep-program" "$@"; }

test_libc_with_its_debug_package() { sweep $LIBRARIES/libc.so.6; }
test_cxx_with_debug_info() { sweep $LIBRARIES/debug/libstdc++.so.6; }
test_large_cxx_without() { sweep $LIBRARIES/libLLVM-14.so.1; }
test_rust_standard_library() { sweep $LIBRARIES/libstd-*.so; }

test_go_runtime() {
	GOCACHE=$CACHE/go go build -o queue "$SOURCES/queue.go"
	sweep queue
}

# The loader chooses differently as features of the processor are hidden from it.
test_every_ifunc_of_libc() {
	local libc=$LIBRARIES/libc.so.6 names hidden='' feature name address step
	mapfile -t names < <(readelf --dyn-syms -W $libc | awk '$4 == "IFUNC" { sub(/@.*/, "", $8); print $8 }' | sort -u)
	$CC -D_GNU_SOURCE -o chosen "$SOURCES/chosen.c"
	for feature in none ERMS AVX512F AVX512VL RTM AVX2 AVX_Fast_Unaligned_Load SSE4_2 Fast_Unaligned_Copy SSSE3; do
		hidden+=-$feature,
		GLIBC_TUNABLES=glibc.cpu.hwcaps=$hidden ./chosen "${names[@]}"
	done | sort -u >choices
	(($(wc -l <choices) > ${#names[@]}))
	# Without debug info, so that no symbol gives a choice away.
	probe --inexact --symfs "$PWD" -x $libc "${names[@]/#/--definition=}"
	while read -r name address; do
		# The place may lie a few vector instructions into the function.
		for step in {0..12}; do
			printf -v step '/%s %s:0x%x\n' "$name" $libc $((address + step))
			[[ $out$'\n' != *"$step"* ]] || continue 2
		done
		fail "$name is not probed at $address"
	done <choices
}
