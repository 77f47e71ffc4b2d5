# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2016 # $current is for perf
# Values that only BPF can get in the kernel: per-CPU variables, and those of a reloaded module.
# kernels: amd64-6.1 amd64-6.12 amd64-sid arm64-6.1 ppc64el-6.1

# shellcheck source=tests/lib/readable.sh
source "$TOP/tests/lib/readable.sh"
# shellcheck source=tests/values/proof.sh
source "$TOP/tests/values/proof.sh"

# The module of Debian's newest kernel would need that release's compiler.
setup() {
	[[ $KERNEL != amd64-sid ]] || return 0
	mkdir module
	cp "$SOURCES/computed-module.c" module/computed.c
	printf '%s\n' 'obj-m := computed.o' 'ccflags-y := -g' >module/Kbuild
	make_module "$KERNEL" module
}

test_per_cpu_variable_and_parameter_at_a_return() {
	local task=runqueues.curr function=update_curr
	[[ $KERNEL != amd64-sid ]] || task=@current_task function=vfs_write
	[[ $KERNEL == amd64-sid ]] || function=sched_fork
	probe --trace --engine bpf "tasks=$function a=$task:x64 b=\$current:x64" 'sizes=vfs_write%return count ret=$retval' -- \
		bash -c 'printf 12345 >file; /bin/true; :'
	expect_matches "$(shown tasks | head -n 1)" '^a=(0x[c-f][0-9a-f]{15}), b=(0x[0-9a-f]+)$'
	expect_equal "${BASH_REMATCH[1]}" "${BASH_REMATCH[2]}"
	expect_equal "$(shown sizes)" 'count=5, ret=5'
}

# Other modules take the first one's memory, so that it comes back elsewhere.
test_module_that_is_reloaded() {
	[[ $KERNEL != amd64-sid ]] || return 0
	local module=$FIXTURES/module/computed.ko before
	insmod "$module" seed=3
	before=$(</sys/module/computed/sections/.data)
	probe --trace --engine bpf -m "$module" \
		'logged seed element=table[index] constant=constants[index] counter nr_cpu_ids
		*this_cpu_ptr(allocated) again=*this_cpu_ptr(&counter)' -- bash -c '
		cat /proc/computed >log; rmmod computed; modprobe -a dummy veth; insmod "$0" seed=5
		cat /proc/computed >>log' "$module"
	[[ $before != "$(</sys/module/computed/sections/.data)" ]] || fail 'the module has not moved'
	rmmod computed dummy veth
	expect_as_logged logged
}
