# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Builds modules for a guest's kernel.

kernel_headers_root() { echo "$(dirname "$(kernel_root "$1")")/headers"; }

# The tools in linux-kbuild run here, so they are this machine's whatever the kernel's architecture.
unpack_kernel_headers() {
	local arch root package
	arch=$(kernel_arch "$1") root=$(kernel_headers_root "$1") package=linux-headers-$(kernel_release "$1")
	unpack_package "$arch" "$package" "$root" || return
	for package in $(private_apt "$arch" apt-cache -q=0 depends "$package" |
		awk '/Depends: linux-(headers|kbuild)/ { print $2 }'); do
		unpack_package amd64 "$package" "$root" || return
	done
}

# make_module KERNEL FOLDER: the folder has the sources and a Kbuild.
make_module() {
	local root
	root=$(kernel_headers_root "$1")
	once "$root" unpack_kernel_headers "$1"
	make -s -C "$root/usr/src/linux-headers-$(kernel_release "$1")" -f "$root"/usr/src/*-common/Makefile \
		"M=$PWD/$2" "CROSS_COMPILE=$(compiler_prefix "$(kernel_arch "$1")")" \
		CONFIG_DEBUG_INFO_BTF_MODULES= modules
}
