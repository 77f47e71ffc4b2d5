# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Boots a Debian kernel under QEMU and runs one command in it as root.
#
# The guest's root is a throw-away overlay: on this machine's files for amd64, and on a small
# Debian userland otherwise. Either way the tree and the cache appear at their usual paths,
# read-only. A guest has no network.

# shellcheck source=scripts/lib/kernels.sh
source "$(dirname "${BASH_SOURCE[0]}")/kernels.sh"

# guest_packages KERNEL: those of this machine that its guest needs.
guest_packages() {
	case $(kernel_arch "$1") in
	amd64) echo cpio kmod mount qemu-system-x86 ;;
	ppc64el) echo cpio kmod qemu-system-ppc gcc-powerpc64le-linux-gnu libc6-dev-ppc64el-cross ;;
	arm64) echo cpio kmod qemu-system-arm gcc-aarch64-linux-gnu libc6-dev-arm64-cross ;;
	esac
}

# prepare_guest KERNEL: fetches all that it needs to boot.
prepare_guest() {
	local arch packages
	arch=$(kernel_arch "$1")
	read -ra packages < <(guest_packages "$1") || die "unknown architecture of kernel $1"
	need_packages "${packages[@]}"
	fetch_kernel "$1" || return
	[[ $arch == amd64 ]] || fetch_userland "$arch"
}

# guest_perf ARCH: where build_guest_perf puts the program.
guest_perf() {
	if [[ $1 == amd64 ]]; then echo "$TOP/perf"; else echo "$TOP/build/$1/perf"; fi
}

build_guest_perf() {
	local options=()
	[[ $1 == amd64 ]] || options=("O=build/$1" "CROSS_COMPILE=$(compiler_prefix "$1")"
		"SYSROOT=$(userland_root "$1")" "OPTIMIZE=-O1")
	make -s -C "$TOP" -f Makefile.perf -j"$(nproc)" "${options[@]}" >&2
}

# write_initramfs KERNEL JOB
write_initramfs() {
	local dir=$2/initramfs root lower=/ module order=10
	root=$(kernel_root "$1")
	[[ $1 == amd64-* ]] || lower=$(userland_root "$(kernel_arch "$1")")
	mkdir -p "$dir"/{bin,modules,dev}
	cp "$root/bin/busybox" "$dir/bin/"
	cp "$TOP/scripts/lib/guest-init" "$dir/init"
	PATH=$PATH:/sbin modprobe -C /dev/null -d "$root" -S "$(kernel_release "$1")" -aD \
		virtio_pci 9pnet_virtio 9p overlay | awk '$1 == "insmod" && !seen[$2]++ { print $2 }' |
		while read -r module; do
			order=$((order + 1))
			xz -dcf "$module" >"$dir/modules/$order.ko"
		done
	printf "%s='%s'\n" lower "$lower" image "$root" debug "$(kernel_debug_root "$1")" \
		top "$TOP" cache "$CACHE" job "$2" >"$dir/settings"
	(cd "$dir" && find . | cpio -o -H newc --quiet) >"$2/initrd"
}

# run_guest KERNEL JOB COMMAND: JOB is an existing folder that the guest can write, at the same
# path. Prints the command's output and returns its status.
run_guest() {
	local job=$2 qemu console share=local,security_model=none,multidevs=remap
	printf 'cd %q\n%s\n' "$TOP" "$3" >"$job/command"
	rm -f "$job/status" "$job/output"
	write_initramfs "$1" "$job"
	case $(kernel_arch "$1") in
	amd64) console=ttyS0 qemu=(qemu-system-x86_64 -cpu 'qemu64,+ssse3,+sse4.2,+popcnt') ;;
	ppc64el) console=hvc0 qemu=(qemu-system-ppc64 -cpu power9 -M 'pseries,x-vof=on') ;;
	arm64) console=ttyAMA0 qemu=(qemu-system-aarch64 -cpu cortex-a72 -M virt) ;;
	esac
	# The guest's clock then counts instructions, whatever else this machine is doing.
	[[ -z ${GUEST_STEADY_CLOCK:-} ]] || qemu+=(-icount shift=1)
	# With a thread for each CPU, QEMU 7.2 runs stale code while ftrace patches it, and the kernel panics.
	timeout "${GUEST_TIMEOUT:-1500}" "${qemu[@]}" -accel "tcg,thread=${GUEST_THREADS:-single}" -smp "${GUEST_CPUS:-1}" \
		-m "${GUEST_MEMORY:-3G}" -nodefaults -display none -no-reboot -serial "file:$job/console" \
		-kernel "$(kernel_root "$1")"/boot/vmlinu[xz]-* -initrd "$job/initrd" \
		-append "console=$console quiet panic=-1 mitigations=off cryptomgr.notests no_timer_check ${GUEST_APPEND:-}" \
		-virtfs "$share,path=/,mount_tag=host,readonly=on" \
		-virtfs "$share,path=$job,mount_tag=job" </dev/null 2>"$job/qemu" || true
	cat "$job/output" 2>/dev/null || true
	if [[ ! -s $job/status ]]; then
		tail -n 20 "$job/qemu" "$job/console" >&2
		echo "The $1 guest did not finish." >&2
		return 2
	fi
	return "$(<"$job/status")"
}
