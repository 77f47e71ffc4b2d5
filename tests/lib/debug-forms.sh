# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Builds tests/fixtures/parcel*.c with its debug info in each form and place. A form gets a folder
# of its own, and the program in it is ./parcel.

build_id() { readelf -n "$1" | awk '/Build ID/ { print $3 }'; }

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

# shellcheck disable=SC2034 # for the tests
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
# shellcheck disable=SC2034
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
# shellcheck disable=SC2034
PARCEL_SPECS=('ship count parcel->to.street parcel->next->weight postage' 'stamp stamped->weight'
	'weigh parcel->to.zone' 'route parcel->weight')

# build_forms ARRAY_NAME
build_forms() {
	local -n forms=$1
	local name
	for name in "${!forms[@]}"; do
		mkdir "$name"
		(cd "$name" && eval "${forms[$name]}")
	done
}
