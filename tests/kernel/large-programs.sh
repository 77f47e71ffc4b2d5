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

# libc names each choice of an IFUNC after it, so its debug package tells what must be found.
test_every_ifunc_of_libc() {
	local libc=$LIBRARIES/libc.so.6 name names id
	id=$(readelf -n $libc | awk '/^ *Build ID/ { print $3 }')
	mapfile -t names < <(readelf --dyn-syms -W $libc | awk '$4 == "IFUNC" { sub(/@.*/, "", $8); print $8 }' | sort -u)
	nm "/usr/lib/debug/.build-id/${id:0:2}/${id:2}.debug" >symbols
	probe -x $libc "${names[@]/#/--definition=}"
	for name in memcpy memset strlen strchr strcmp strcpy memchr wcslen; do
		# The place may lie a few vector instructions into a function.
		expect_equal "$name $(grep -c "/$name " <<<"$out")" \
			"$name $(grep -E " __${name}_(sse|avx|evex|erms)" symbols | grep -v '_chk\|evex512$' | cut -d' ' -f1 | sort -u | wc -l)"
	done
}
