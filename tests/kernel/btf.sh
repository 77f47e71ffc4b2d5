# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Places computed from BTF and the calling convention, against those that gcc wrote as DWARF.
# kernels: amd64-6.1 arm64-6.1 ppc64el-6.1
# needs: gcc-aarch64-linux-gnu gcc-powerpc64le-linux-gnu pahole

setup() {
	$CC -g -O2 -nostdlib -static -Wl,-e,_stext,--defsym=_text=many -o dwarf "$SOURCES/arguments.c"
	pahole --btf_encode_detached=types --btf_gen_floats dwarf
	"$(compiler_prefix "$ARCH")objcopy" --strip-debug --add-section .BTF=types dwarf btf
}

expect_as_dwarf() {
	local expected
	probe -k "$FIXTURES/dwarf" -D "$1"
	expected=$out
	probe -k "$FIXTURES/btf" -D "$1"
	expect_equal "$out" "$expected"
}

test_calling_convention() {
	local spec
	# shellcheck disable=SC2016
	for spec in 'many $params' 'with_pair before pair.first pair.second after' 'pair_that_does_not_fit e after' \
		'pair_in_last_of_eight g after' 'with_large before after' 'with_empty after' 'with_long_long $params' \
		'returns_large after' 'returns_pair after' 'with_double before' \
		'with_members flags->high flags->number flags->row[5]'; do
		expect_as_dwarf "$spec"
	done
}

test_refusals() {
	probe_fails "'after' variable" -k "$FIXTURES/btf" -D 'with_double after'
	probe_fails 'BTF cannot vouch for cloned.constprop.0' -k "$FIXTURES/btf" -D 'cloned after'
	probe_fails 'only the entry of a function' -k "$FIXTURES/btf" -D "many+$(later_instruction) a"
	probe_fails 'only its parameters are known: before, pair, after' -k "$FIXTURES/btf" -D 'with_pair sink'
}

# One that lies past the local entry too.
later_instruction() {
	local start later
	start=$(symbol_address "$FIXTURES/btf" many)
	later=$("$(compiler_prefix "$ARCH")objdump" --no-show-raw-insn --disassemble=many "$FIXTURES/btf" |
		awk -F: '/^ +[0-9a-f]+:/ && ++count == 5 { print $1 }' | xargs)
	echo $((0x$later - start))
}

# Debian's ppc64el kernel has no BTF, and boots from an ELF file.
if [[ $ARCH != ppc64el ]]; then
	test_real_kernel() {
		OBJCOPY=$(compiler_prefix "$ARCH")objcopy "$TOP/scripts/sweep-btf" --only '[tu]*' "$(kernel_vmlinux "$KERNEL")"
	}

	test_boot_image_is_named() {
		probe_fails 'a compressed vmlinuz' -k "$(kernel_root "$KERNEL")"/boot/vmlinuz-* -D vfs_read
	}
fi
