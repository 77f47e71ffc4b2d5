# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Debian's kernels, and the userlands of foreign guests, unpacked into the cache.

# shellcheck source=scripts/lib/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

# shellcheck disable=SC2034 # read by the scripts that source this file
DISTRIBUTION_KERNELS=(amd64-6.1 amd64-6.12 ppc64el-6.1 arm64-6.1 amd64-5.10)

# The debug packages hold 5 GB each; these are the parts that tests and benchmarks read.
DEBUG_MODULES=(i915 amdgpu nouveau xfs btrfs kvm 'nf_*' libcrc32c dummy veth loop 9p 9pnet overlay)

kernel_arch() { echo "${1%%-*}"; }

# It has 6.1 and 6.12 itself. Other releases take them from those that do.
is_debian_12() { grep -qsx VERSION_CODENAME=bookworm /etc/os-release; }

kernel_meta_package() {
	case $1 in
	amd64-6.1 | amd64-nodebug | amd64-5.10 | amd64-sid) echo linux-image-amd64 ;;
	amd64-6.12) if is_debian_12; then echo linux-image-6.12-amd64; else echo linux-image-amd64; fi ;;
	ppc64el-6.1) echo linux-image-powerpc64le ;;
	arm64-6.1) echo linux-image-arm64 ;;
	*) die "unknown kernel '$1'; there are amd64-nodebug ${DISTRIBUTION_KERNELS[*]} amd64-sid" ;;
	esac
}

# kernel_archive KERNEL: where private_apt finds it.
kernel_archive() {
	case $1 in
	amd64-5.10) echo amd64/bullseye ;;
	amd64-sid) echo amd64/sid ;;
	*-6.12) echo "$(kernel_arch "$1")$(is_debian_12 || echo /trixie)" ;;
	*) echo "$(kernel_arch "$1")$(is_debian_12 || echo /bookworm)" ;;
	esac
}

kernel_has_debug_info() { [[ $1 == *-6.* ]]; }

# amd64-nodebug is amd64-6.1 without its debug package.
kernel_root() { echo "$CACHE/kernels/${1/nodebug/6.1}/image"; }
kernel_debug_root() { echo "$CACHE/kernels/$1/debug"; }
kernel_release() { ls "$(kernel_root "$1")/lib/modules"; }
kernel_vmlinux() { echo "$(kernel_debug_root "$1")"/usr/lib/debug/boot/vmlinux-*; }

# kernel_module KERNEL NAME: the module's file with DWARF.
kernel_module() {
	find "$(kernel_debug_root "$1")/usr/lib/debug/lib/modules" -name "$2.ko" | grep .
}

# kernel_dependencies KERNEL PACKAGE PATTERN: those of the package's that match.
kernel_dependencies() {
	private_apt "$(kernel_archive "$1")" apt-cache -q=0 depends "$2" | awk "\$1 == \"Depends:\" && \$2 ~ /$3/ { print \$2 }"
}

unpack_kernel_image() {
	local archive root meta package part release
	archive=$(kernel_archive "$1") root=$(kernel_root "$1") meta=$(kernel_meta_package "$1") || return
	refresh_apt "$archive" || return
	package=$(kernel_dependencies "$1" "$meta" ^linux-image)
	[[ $package ]] || die "apt knows no $meta for $archive"
	echo "$package" >"$root/package"
	# Newer releases split the package, and keep the image beside the modules under /usr.
	for part in "$package" $(kernel_dependencies "$1" "$package" '^linux-(base-|binary|modules)') busybox-static; do
		unpack_package "$archive" "$part" "$root" || return
	done
	[[ -e $root/lib ]] || ln -s usr/lib usr/bin "$root"
	release=$(kernel_release "$1")
	for part in vmlinuz config; do
		[[ ! -e $root/lib/modules/$release/$part ]] ||
			install -D -m 644 "$root/lib/modules/$release/$part" "$root/boot/$part-$release"
	done
	PATH=$PATH:/sbin depmod -b "$root" "$release"
}

unpack_kernel_debug() {
	local module root wanted=('./usr/lib/debug/boot/vmlinux-*')
	root=$(kernel_root "$1")
	for module in "${DEBUG_MODULES[@]}"; do
		# tar fails on a pattern without a match, and not every kernel has every module.
		[[ $(find "$root/lib/modules" -name "$module.ko*") ]] && wanted+=("*/$module.ko")
	done
	unpack_package "$(kernel_archive "$1")" "$(<"$root/package")-dbg" "$(kernel_debug_root "$1")" \
		--wildcards "${wanted[@]}"
}

fetch_kernel() {
	need_packages kmod
	once "$(kernel_root "$1")" unpack_kernel_image "$1" || return
	! kernel_has_debug_info "$1" || once "$(kernel_debug_root "$1")" unpack_kernel_debug "$1"
}

# A foreign guest's root, which is also the sysroot for cross builds. Its name holds a digest of
# the package list, so that a new library makes a new one.
userland_packages() {
	echo bash coreutils diffutils findutils grep sed mawk kmod util-linux libc6-dbg libstdc++6
	library_packages
}

userland_root() { echo "$CACHE/userland/$1-$(userland_packages | cksum | cut -d' ' -f1)"; }

unpack_userland() {
	local root debs link packages
	root=$(userland_root "$1") debs=$(userland_root "$1")/.debs
	read -ra packages <<<"$(userland_packages | xargs)"
	mkdir -p "$debs/partial"
	echo "Fetching a userland ($1)"
	refresh_apt "$1" && private_apt "$1" apt-get install -y --download-only \
		--no-install-recommends -o "Dir::Cache::Archives=$debs" "${packages[@]}" || return
	printf '%s\n' "$debs"/*.deb | xargs -P"$(nproc)" -I{} dpkg-deb -x {} "$root" || return
	rm -rf "$debs"
	# The cross linker would follow an absolute link out of the sysroot.
	find "$root" -type l -lname '/*' | while read -r link; do
		ln -sfnr "$root$(readlink "$link")" "$link"
	done
	ln -sf mawk "$root/usr/bin/awk"
}

fetch_userland() { once "$(userland_root "$1")" unpack_userland "$1"; }

# compiler_prefix ARCH: what goes before "gcc" and "objdump" for a Debian architecture.
compiler_prefix() {
	case $1 in
	amd64) echo "" ;;
	ppc64el) echo powerpc64le-linux-gnu- ;;
	arm64) echo aarch64-linux-gnu- ;;
	i386) echo i686-linux-gnu- ;;
	armhf) echo arm-linux-gnueabihf- ;;
	*) echo "$1-linux-gnu-" ;;
	esac
}
