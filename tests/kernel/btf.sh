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
	expect_contains "$err" 'does not say where it is'
	probe_fails 'BTF cannot vouch for cloned.constprop.0' -k "$FIXTURES/btf" -D 'cloned after'
	probe_fails 'only the entry of a function' -k "$FIXTURES/btf" -D "many+$(later_instruction) a"
	probe_fails 'only its parameters are known: before, pair, after' -k "$FIXTURES/btf" -D 'with_pair sink'
}

# stand_in NAME SOURCE...: a vmlinux of those files, with BTF alone.
stand_in() {
	$CC -g -O1 -w -nostdlib -static -Wl,-e,_stext,--defsym=_text=_stext -o "$1.dwarf" "${@:2}"
	pahole --btf_encode_detached=types "$1.dwarf"
	"$(compiler_prefix "$ARCH")objcopy" --strip-debug --add-section .BTF=types "$1.dwarf" "$1"
}

test_record_of_an_inlined_namesake() {
	local name
	for name in pack unpack global; do
		echo "static inline __attribute__((always_inline)) long $name(long a) { return a * ${#name}; }"
	done >first.c
	echo 'long _stext(long n) { return pack(n) + unpack(n) + global(n); }' >>first.c
	seq 400 | awk '{ print "long filler_" $1 * 617 % 1000 "(long n) { return n + " $1 "; }" >("filler" $1 % 4 ".c") }'
	echo 'long global(char *text, long a) { return text[a] + 1; }' >middle.c
	echo 'static __attribute__((noipa)) long pack(char *text, long a) { return text[a]; }
		static __attribute__((noipa)) long unpack(char *text, long a) { return -text[a]; }
		static __attribute__((noipa)) long honest(char *text, long a) { return pack(text, a) + unpack(text, a); }
		void *keep = honest;' >last.c
	stand_in vmlinux first.c filler[01].c middle.c filler[23].c last.c
	expect_contains "$(pfunct -F btf -P vmlinux)" ' pack(long int a)'
	probe_fails 'BTF cannot vouch for pack: its record seems to come from another' -k vmlinux -D 'pack a'
	probe_fails 'BTF cannot vouch for global: its record seems to come from another' -k vmlinux -D 'global a'
	probe -k vmlinux --max-probes 400 -D 'honest a' -D 'filler_* n'
	expect_equal "$err" ''

	# The same as a running kernel that hides its addresses.
	[[ $ARCH == amd64 ]] || return 0
	mkdir -p proc sys/kernel/btf
	nm -n vmlinux | sed 's/^[0-9a-f]*/0/' >proc/kallsyms
	cp types sys/kernel/btf/vmlinux
	export PERF_PROBE_PROCFS=$PWD/proc PERF_PROBE_SYSFS=$PWD/sys
	probe_fails 'BTF cannot vouch for pack' --symfs absent -V pack
	probe --symfs absent -V honest
	expect_contains "$out" $'char*\ttext'
}

# Newer paholes sort the records, which then says nothing about their files.
test_records_in_order_of_name() {
	seq 499 -1 100 | sed 's/.*/long f&(long n) { return n + &; }/' >sorted.c
	echo 'void _stext(void) {}' >start.c
	echo 'SECTIONS { .text : { *(.text.f100) *(.text.f[34]*) *(.text*) } }' >order.ld
	stand_in vmlinux -ffunction-sections -T order.ld start.c sorted.c
	strings types | grep '^f[0-9]' | sort -c
	probe -k vmlinux -D 'f100 n'
	expect_equal "$err" ''
}

test_index_into_a_flattened_array() {
	local path
	echo 'struct table { int grid[2][3], odd[7]; char *names[2][4]; struct { int x; } points[4]; };
		int _stext(struct table *t) { return t->grid[1][2]; }' >table.c
	stand_in vmlinux table.c
	for path in 'grid[1]' 'names[1][2]' 'names[0][0]'; do
		probe_fails "BTF does not show whether ${path%%\[*} has several dimensions" -k vmlinux -D "_stext t->$path"
	done
	probe -k vmlinux -D '_stext t->grid[1]:s'
	expect_contains "$out" '=+4('
	probe_fails 'grid is not an array nor a pointer' -k vmlinux -D '_stext t->grid[1][2]'
	probe -k vmlinux -D '_stext t->grid[5] t->odd[1] t->points[1].x t->names[1]:string'
	expect_equal "$err" ''
	expect_contains "$out" ' grid=+20('
	probe -k vmlinux.dwarf -D '_stext t->grid[1] t->names[1][2]'
	expect_equal "$err" ''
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
		OBJCOPY=$(compiler_prefix "$ARCH")objcopy "$TOP/scripts/sweep-btf" --only '[dmt]*' "$(kernel_vmlinux "$KERNEL")"
	}

	test_boot_image_is_named() {
		probe_fails 'a compressed vmlinuz' -k "$(kernel_root "$KERNEL")"/boot/vmlinuz-* -D vfs_read
	}
fi

test_static_function_of_a_clang_kernel() {
	echo 'static __attribute__((noipa)) long hidden(long a) { return a + 1; }
		long _stext(long n) { return hidden(n) * 2; }
		__asm__(".ident \"clang version 14\"");' >both.c
	stand_in vmlinux both.c
	probe -k vmlinux -D '_stext n'
	probe_fails 'clang may drop the parameters' -k vmlinux -D 'hidden a'
}
