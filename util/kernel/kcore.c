// SPDX-License-Identifier: GPL-2.0
#include "util/kernel/kcore.h"

#include <fcntl.h>
#include <gelf.h>
#include <unistd.h>

/* Its size is that of the address space, so it cannot be mapped as other ELF files are. */
static bool find_offset(int fd, u64 address, size_t size, off_t *offset)
{
	bool is_found = false;
	GElf_Phdr segment;
	Elf *elf;

	elf_version(EV_CURRENT);
	elf = elf_begin(fd, ELF_C_READ, NULL);
	for (int i = 0; !is_found && gelf_getphdr(elf, i, &segment); i++) {
		is_found = segment.p_type == PT_LOAD && size <= segment.p_filesz &&
			   address - segment.p_vaddr <= segment.p_filesz - size;
		*offset = (off_t)(segment.p_offset + address - segment.p_vaddr);
	}
	elf_end(elf);
	return is_found;
}

bool kcore__read(struct context *context, u64 address, void *bytes, size_t size)
{
	ARENA(scratch);
	int fd = open(arena__printf(&scratch, "%s/kcore", context->procfs), O_RDONLY | O_CLOEXEC);
	off_t offset;
	bool is_read;

	if (fd < 0)
		return false;
	is_read = find_offset(fd, address, size, &offset) &&
		  pread(fd, bytes, size, offset) == (ssize_t)size;
	close(fd);
	return is_read;
}
