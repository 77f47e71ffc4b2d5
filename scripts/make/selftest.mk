# SPDX-License-Identifier: GPL-2.0
# What "perf test" reads, which is installed beside the program.

RUNTIME_FILES += $(wildcard tests/selftest/*) \
	$(addprefix scripts/lib/,common.sh kernels.sh packages.sh) \
	$(addprefix tests/cli/,architectures.sh commands.sh places.sh) \
	$(addprefix tests/lib/,binutils.sh expect.sh pieces.sh run-file) \
	$(wildcard tests/fixtures/pieces*) tests/fixtures/calls.c tests/fixtures/reader.c
