# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# What Go's toolchain writes in ways of its own.
# needs: golang-go

test_global_of_a_package_with_a_dot() {
	mkdir conf.v2
	echo 'module example.org/shop' >go.mod
	printf '%s\n' 'package conf' 'var Loads int16 = 40' //go:noinline 'func Load() int16 { Loads++; return Loads }' >conf.v2/conf.go
	printf '%s\n' 'package main' 'import conf "example.org/shop/conf.v2"' 'func main() { println(conf.Load()) }' >main.go
	GOCACHE=$CACHE/go CGO_ENABLED=0 go build -o shop
	probe -x ./shop -D 'conf.Load Loads'
	expect_matches "$out" ' Loads=[^ ]*:s16$'
}

# Go 1.26 with cgo: C code opens .text, and only the runtime's module data says where Go's begins.
test_stripped_table_without_the_start_of_the_text() {
	cat >go.s <<-'END'
		.globl _start
		_start: .fill 32, 1, 0x90; ret
		text: ret
		work: nop; ret
		.section .gopclntab, "a"
		table: .long 0xfffffff1; .byte 0, 0, 1, 8; .quad 1, 0, 0, 1f - table, 0, 0, 0, 2f - table
		1: .asciz "main.work"; .balign 8
		2: .long 1, 3f - 2b, 3, 0
		3: .long 1, 0
		.section .go.module, "aw"
		.quad table; .fill 19, 8, 0; .quad work, text + 3, text
	END
	for kind in -static -pie; do
		gcc $kind -nostdlib -Wa,--noexecstack -o whole go.s
		strip -o stripped whole
		probe -x ./stripped -D main.work
		expect_equal "${out##*:}" "$(file_offset whole "$(address_of whole work)")"
	done
}
