# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Builds tests/fixtures/parcel*.c with its debug info in each form and place. A form gets a folder
# of its own, and the program in it is ./parcel.

# by_build_id ROOT FILE: where ROOT would keep the debug file of FILE. Makes the folder.
by_build_id() {
	local id
	id=$(build_id "$2")
	mkdir -p "$1/usr/lib/debug/.build-id/${id:0:2}"
	echo "$1/usr/lib/debug/.build-id/${id:0:2}/${id:2}.debug"
}

# parcel COMPILER OPTION...
parcel() {
	"$1" -g -O2 "${@:2}" -c "$SOURCES"/parcel{,-main}.c
	"$1" -g -O2 -Wl,--build-id "${@:2}" -x none -o parcel parcel.o parcel-main.o
}

detach_debug_info() {
	objcopy --only-keep-debug parcel parcel.debug
	strip parcel
}

link_debug_info() {
	detach_debug_info
	objcopy --add-gnu-debuglink=parcel.debug parcel
}

# share_dwarf DWZ_OPTION...
# shellcheck disable=SC2120 # the tables below pass them
share_dwarf() {
	cp parcel twin
	dwz -m common -M common "$@" parcel twin
}

# With a program that has no DIE in common, the shared file holds nothing but strings.
share_strings() {
	echo 'void count(void) {} void parcel(void) {} void postage(void) {}' |
		gcc -g -x c -shared -Wl,--build-id -o twin -
	dwz -m common -M common parcel twin
	[[ $(readelf -SW common) != *.debug_info* ]]
}

pack_dwo() {
	"$1" -o parcel.dwp ./*.dwo
	rm ./*.dwo
}

recompress() {
	local file
	for file in "${@:2}"; do objcopy "--compress-debug-sections=$1" "$file"; done
}

# The recipe in GDB's manual: the function symbols, compressed into the stripped program.
keep_mini_debug_info() {
	detach_debug_info
	nm --defined-only parcel.debug | awk '$2 ~ /[Tt]/ { print $3 }' >functions
	objcopy -S --keep-symbols=functions parcel.debug mini
	xz mini
	objcopy --add-section .gnu_debugdata=mini.xz parcel
}

declare -A GCC_FORMS=(
	[plain]='parcel gcc'
	[zlib]='parcel gcc; recompress zlib parcel'
	[zlib-gnu]='parcel gcc; recompress zlib-gnu parcel'
	[zstd]='parcel gcc; recompress zstd parcel'
	[debuglink]='parcel gcc; link_debug_info'
	[debuglink-checksum]='parcel gcc -Wl,--build-id=none; link_debug_info'
	[dwz]='parcel gcc; share_dwarf'
	[dwz-zstd]='parcel gcc; share_dwarf; recompress zstd parcel common; link_debug_info'
	[dwz-dwarf5]='parcel gcc; share_dwarf --dwarf-5'
	[dwz-strings]='parcel gcc; share_strings'
	[types4]='parcel gcc -gdwarf-4 -fdebug-types-section'
	[types5]='parcel gcc -fdebug-types-section'
	[dwo4]='parcel gcc -gdwarf-4 -gsplit-dwarf'
	[dwo5]='parcel gcc -gsplit-dwarf'
	[dwo-types4]='parcel gcc -gdwarf-4 -gsplit-dwarf -fdebug-types-section'
	[dwo-types5]='parcel gcc -gsplit-dwarf -fdebug-types-section'
	[dwo-zstd]='parcel gcc -gsplit-dwarf; recompress zstd parcel ./*.dwo'
	[dwp4]='parcel gcc -gdwarf-4 -gsplit-dwarf; pack_dwo dwp'
)

# Those whose code differs from the plain build's, or that need LLVM.
declare -A OTHER_FORMS=(
	[lto]='parcel gcc -flto'
	[lto-dwz]='parcel gcc -flto; share_dwarf'
	[clang-thinlto]='parcel clang -flto=thin -fuse-ld=lld'
	[clang-types]='parcel clang -x c++ -fdebug-types-section'
	[clang-dwo4]='parcel clang -gdwarf-4 -gsplit-dwarf'
	[clang-dwo5]='parcel clang -gsplit-dwarf'
	[clang-dwp4]='parcel clang -gdwarf-4 -gsplit-dwarf; pack_dwo llvm-dwp'
	[clang-dwp5]='parcel clang -gsplit-dwarf; pack_dwo llvm-dwp'
)

# Probes for every value that the program logs.
# shellcheck disable=SC2034 # for the tests
PARCEL_SPECS=('ship count parcel->to.street parcel->next->weight postage' 'stamp stamped->weight'
	'weigh parcel->to.zone' 'route parcel->weight')

# build_forms NAME...
build_forms() {
	local name
	for name; do
		mkdir "$name"
		(cd "$name" && eval "${GCC_FORMS[$name]:-${OTHER_FORMS[$name]}}")
	done
}

# build_served: ./unserved, stripped, whose debug file, dwz file and sources are in ./served.
build_served() {
	mkdir served
	cp "$SOURCES"/parcel* served/
	(cd served && SOURCES=$PWD parcel gcc && share_dwarf && detach_debug_info && mv parcel ../unserved)
}

# start_server FOLDER: starts Debian's debuginfod until the shell ends. It cannot be told where to
# listen, so it gets a network of its own, with nothing but loopback, which ./inside enters.
# Sets $server.
start_server() {
	: >server.log
	# shellcheck disable=SC2016 # With URLs, it would ask itself for what it lacks.
	DEBUGINFOD_URLS='' unshare --map-root-user --net \
		sh -c 'ip link set lo up && exec debuginfod -p 8002 -d :memory: -F "$0"' "$1" >server.log 2>&1 &
	server=$!
	# shellcheck disable=SC2064 # the number is known now
	trap "kill -KILL $server" EXIT
	until grep -q 'started http server' server.log; do
		kill -0 $server || fail "$(<server.log)"
		sleep 0.1
	done
	printf '#!/bin/sh\nexec nsenter -t %s --user --net --preserve-credentials "$@"\n' $server >inside
	chmod +x inside
}

# await_served QUERY...: whether debuginfod-find gets an answer soon. Leaves nothing in its cache.
await_served() {
	local deadline=$((SECONDS + 20))
	until ./inside debuginfod-find "$@" >/dev/null 2>&1; do
		rm -rf cache
		((SECONDS < deadline)) || return
		sleep 0.1
	done
	rm -rf cache
}

# serves_all FOLDER [SOURCE_FILE]: that is a source of each debug file.
serves_all() {
	local file
	[[ ! -e $1/common ]] || await_served debuginfo "$(build_id "$1/common")" || return
	for file in "$1"/*.debug; do
		await_served debuginfo "$(build_id "$file")" || return
		[[ ! ${2:-} ]] || await_served source "$(build_id "$file")" "$2" || return
	done
}

# serve_debug_info FOLDER [SOURCE_FILE]: waits for a server that knows all in FOLDER. $PERF then
# runs in its network. Now and then a server's first scan misses a file, so it gets several starts.
serve_debug_info() {
	local starts_left=4
	export no_proxy=127.0.0.1 DEBUGINFOD_URLS=http://127.0.0.1:8002 DEBUGINFOD_CACHE_PATH=$PWD/cache
	while start_server "$1" && ! serves_all "$@"; do
		((--starts_left)) || fail "the server never had all in $1" "$(grep -v ' GET /\|: not found$' server.log)"
		kill -KILL $server
		wait $server || true
	done
	printf '#!/bin/sh\nexec %q/inside %q "$@"\n' "$PWD" "$PERF" >perf-inside
	chmod +x perf-inside
	export PERF=$PWD/perf-inside
}
