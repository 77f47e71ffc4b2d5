// SPDX-License-Identifier: GPL-2.0
#include "util/elf/identify.h"

#include <elf.h>
#include <errno.h>
#include <string.h>

#define VMLINUZ                                                                           \
	"a kernel's boot image (a compressed vmlinuz or the like), which has no symbols", \
		"Use the vmlinux from the kernel's debug package or build tree; for the running kernel, leave out -k"
#define PACKAGE "a package", "Install or unpack it, and name a file from inside"
#define MAGIC(text) text, sizeof(text) - 1

static const struct signature {
	size_t offset;
	const char *magic;
	size_t length;
	const char *description, *hint;
} signatures[] = {
	{ 0x202, MAGIC("HdrS"), VMLINUZ },	      /* x86 bzImage */
	{ 0x38, MAGIC("ARM\x64"), VMLINUZ },	      /* arm64 Image */
	{ 0x38, MAGIC("RSC\x05"), VMLINUZ },	      /* riscv Image */
	{ 0x24, MAGIC("\x18\x28\x6f\x01"), VMLINUZ }, /* arm zImage */
	{ 0, MAGIC("MZ\0\0zimg"), VMLINUZ },	      /* EFI zboot */
	{ 0x10008, MAGIC("S390EP"), VMLINUZ },
	{ 0, MAGIC("#!"), "a script", "Probe its interpreter, or the program that it starts" },
	{ 0, MAGIC("!<arch>\ndebian"), PACKAGE },
	{ 0, MAGIC("\xed\xab\xee\xdb"), PACKAGE },
	{ 0, MAGIC("!<arch>\n"), "a static library", "Probe a program that is linked with it" },
	{ 257, MAGIC("ustar"), "a tar archive" },
	{ 0, MAGIC("MZ"), "a Windows or EFI program" },
	{ 0, MAGIC("\xcf\xfa\xed\xfe"), "a macOS program" },
	{ 0, MAGIC("\x9f\xeb\x01"), "raw BTF",
	  "The running kernel's BTF is used without being named" },
	{ 0, MAGIC("PERFILE2"), "a perf.data recording" },
};

struct error *not_elf_error(const char *path, const u8 *bytes, size_t size)
{
	if (!size)
		return error__new(ENOEXEC, "%s is empty.", path);
	if (size < SELFMAG && !memcmp(bytes, ELFMAG, size))
		return error__new(ENOEXEC, "%s is truncated: it ends inside its ELF header.", path);
	for (size_t i = 0; i < ARRAY_SIZE(signatures); i++) {
		const struct signature *known = &signatures[i];
		struct error *error;

		if (size < known->offset + known->length ||
		    memcmp(bytes + known->offset, known->magic, known->length) != 0)
			continue;
		error = error__new(ENOEXEC, "%s is not an ELF file but %s.", path,
				   known->description);
		return known->hint ? error__hint(error, "%s.", known->hint) : error;
	}
	return error__new(ENOEXEC, "%s is not an ELF file.", path);
}
