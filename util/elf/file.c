// SPDX-License-Identifier: GPL-2.0
#include "util/elf/file.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <sys/resource.h>

#include "util/base/decompress.h"
#include "util/base/file.h"
#include "util/base/memory.h"
#include "util/base/parallel.h"
#include "util/base/string.h"
#include "util/elf/note.h"

#define DROPPED_AT_ONCE (16UL << 20)
#define MIN_DROPPED_BY_THREADS (100UL << 20)

struct file_mapping {
	void *bytes;
	size_t size;
};

static void drop_pages(void *shared, size_t worker __maybe_unused, size_t item)
{
	const struct file_mapping *mapping = shared;
	size_t start = item * DROPPED_AT_ONCE;

	madvise((u8 *)mapping->bytes + start, MIN(mapping->size - start, DROPPED_AT_ONCE),
		MADV_DONTNEED);
}

/* After a search of all its debug info, one thread takes a sixth of the run to unmap a vmlinux. */
static void release_mapping(void *object)
{
	struct file_mapping *mapping = object;
	struct rusage usage;

	if (mapping->size > MIN_DROPPED_BY_THREADS && !getrusage(RUSAGE_SELF, &usage) &&
	    (size_t)usage.ru_maxrss << 10 > MIN_DROPPED_BY_THREADS)
		parallel_job__run(&(struct parallel_job){ drop_pages, mapping,
							  howmany(mapping->size, DROPPED_AT_ONCE),
							  mapping->size });
	munmap(mapping->bytes, mapping->size);
}

static void release_elf(void *elf)
{
	elf_end(elf);
}

static struct error *check_is_regular(const char *path, const struct stat *status)
{
	if (S_ISDIR(status->st_mode))
		return error__new(EISDIR, "%s is a directory. Name a file in it.", path);
	if (!S_ISREG(status->st_mode))
		return error__new(EINVAL, "%s is not a regular file.", path);
	if (!status->st_size)
		return error__new(ENOEXEC, "%s is empty.", path);
	return NULL;
}

static struct error *map_file(struct arena *arena, const char *path, struct stat *status,
			      struct file_mapping *mapping)
{
	int fd __close = -1;

	/* A traced file names other files, and merely opening a device can set it off. */
	if (stat(path, status))
		return error__errno(errno, "Failed to open %s", path);
	TRY(check_is_regular(path, status));
	fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
	if (fd < 0 || fstat(fd, status))
		return error__errno(errno, "Failed to open %s", path);
	TRY(check_is_regular(path, status));
	mapping->size = status->st_size;
	mapping->bytes = mmap(NULL, mapping->size, PROT_READ | PROT_WRITE,
			      MAP_PRIVATE | MAP_NORESERVE, fd, 0);
	if (mapping->bytes == MAP_FAILED)
		return error__errno(errno, "Failed to map %s", path);
	arena__on_release(arena, release_mapping, mapping);
	return NULL;
}

static bool elf_file__holds(const struct elf_file *file, u64 offset, u64 size)
{
	return offset <= file->size && size <= file->size - offset;
}

static const char *build_id_at(struct arena *arena, const struct elf_file *file, u64 offset,
			       u64 size, u64 alignment)
{
	struct note_reader reader = { .alignment = alignment == 8 ? 8 : 4,
				      .is_big_endian = file->is_big_endian };

	if (!elf_file__holds(file, offset, size))
		return NULL;
	reader.next = file->bytes + offset;
	reader.left = size;
	return note_reader__build_id(&reader, arena);
}

static const char *find_build_id(struct arena *arena, const struct elf_file *file)
{
	const char *id = NULL;
	GElf_Phdr segment;
	GElf_Shdr section;

	for (Elf_Scn *scn = NULL; !id && (scn = elf_nextscn(file->elf, scn));) {
		if (gelf_getshdr(scn, &section) && section.sh_type == SHT_NOTE)
			id = build_id_at(arena, file, section.sh_offset, section.sh_size,
					 section.sh_addralign);
	}
	for (int i = 0; !id && !file->section_count && gelf_getphdr(file->elf, i, &segment); i++) {
		if (segment.p_type == PT_NOTE)
			id = build_id_at(arena, file, segment.p_offset, segment.p_filesz,
					 segment.p_align);
	}
	return id;
}

static struct error *check_is_whole(const struct elf_file *file)
{
	const GElf_Ehdr *header = &file->header;
	GElf_Phdr segment;
	GElf_Shdr section;

	if (!elf_file__holds(file, header->e_shoff, (u64)header->e_shnum * header->e_shentsize))
		return error__hint(
			error__new(ENOEXEC, "%s is truncated: its section table lies past its end.",
				   file->path),
			"Copy or build it again.");
	for (Elf_Scn *scn = NULL; (scn = elf_nextscn(file->elf, scn));) {
		if (gelf_getshdr(scn, &section) && section.sh_type != SHT_NOBITS &&
		    section.sh_type != SHT_NULL && section.sh_size &&
		    !elf_file__holds(file, section.sh_offset, section.sh_size))
			return error__new(
				ENOEXEC,
				"%s is truncated or damaged: section %zu lies past its end.",
				file->path, elf_ndxscn(scn));
	}
	/* A debug file may keep the segments of the file that it was taken from. */
	for (int i = 0; !file->section_count && gelf_getphdr(file->elf, i, &segment); i++) {
		if (segment.p_type == PT_LOAD &&
		    !elf_file__holds(file, segment.p_offset, segment.p_filesz))
			return error__new(ENOEXEC, "%s is truncated: segment %d lies past its end.",
					  file->path, i);
	}
	return NULL;
}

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

/* For a file that does not start as ELF does: the error that says what it is instead. */
static struct error *not_elf_error(const char *path, const u8 *bytes, size_t size)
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

struct error *elf_file__from_memory(struct arena *arena, const char *path, void *bytes, size_t size,
				    struct elf_file **result)
{
	struct elf_file *file = arena__new(arena, struct elf_file);
	const GElf_Ehdr *header = &file->header;
	bool is_64_bit;

	*file = (struct elf_file){ .path = arena__strdup(arena, path),
				   .bytes = bytes,
				   .size = size };
	if (size < SELFMAG || memcmp(bytes, ELFMAG, SELFMAG))
		return not_elf_error(path, bytes, size);
	elf_version(EV_CURRENT);
	file->elf = elf_memory(bytes, size);
	arena__on_release(arena, release_elf, file->elf);
	if (!gelf_getehdr(file->elf, &file->header) ||
	    elf_getshdrnum(file->elf, &file->section_count))
		return error__new(ENOEXEC,
				  "%s is truncated or damaged: its ELF header is not valid.", path);
	if (header->e_type == ET_CORE)
		return error__new(ENOEXEC, "%s is a core dump. Name the file that was running.",
				  path);
	TRY(check_is_whole(file));
	is_64_bit = header->e_ident[EI_CLASS] == ELFCLASS64;
	file->is_big_endian = header->e_ident[EI_DATA] == ELFDATA2MSB;
	file->arch = arch__from_elf(header->e_machine, is_64_bit, file->is_big_endian);
	if (!file->arch)
		return error__new(
			ENOTSUP,
			"%s is for an unsupported architecture (ELF machine %u, %d-bit %s-endian).",
			path, header->e_machine, is_64_bit ? 64 : 32,
			file->is_big_endian ? "big" : "little");
	file->build_id = find_build_id(arena, file);
	*result = file;
	return NULL;
}

struct error *elf_file__open(struct arena *arena, const char *path, struct elf_file **result)
{
	struct file_mapping *mapping = arena__new(arena, struct file_mapping), content;
	struct stat status;

	TRY(map_file(arena, path, &status, mapping));
	content = *mapping;
	if (compression_of(mapping->bytes, mapping->size) != COMPRESSION_NONE) {
		TRY(decompress(path, mapping->bytes, mapping->size, &content.bytes, &content.size));
		arena__on_release(arena, free, content.bytes);
	}
	TRY(elf_file__from_memory(arena, path, content.bytes, content.size, result));
	(*result)->status = status;
	(*result)->was_compressed = content.bytes != mapping->bytes;
	return NULL;
}

/* What follows @folder in @path, from one slash; or NULL. */
static const char *skip_folder(const char *path, const char *folder)
{
	size_t length = strlen(folder);

	while (length && folder[length - 1] == '/')
		length--;
	if (strncmp(path, folder, length) != 0 || path[length] != '/')
		return NULL;
	return path + length + strspn(path + length + 1, "/");
}

const char *elf_file__path_under(const struct elf_file *file, const char *root)
{
	const char *path = file->inner_path ?: skip_folder(file->path, root);
	char *real __free = path ? NULL : realpath(root, NULL);

	if (real)
		path = skip_folder(file->path, real);
	return path ?: file->path;
}

const char *elf_file__section_name(const struct elf_file *file, const GElf_Shdr *header)
{
	size_t names;

	if (elf_getshdrstrndx(file->elf, &names))
		return "";
	return elf_strptr(file->elf, names, header->sh_name) ?: "";
}

Elf_Scn *elf_file__section(const struct elf_file *file, const char *name, GElf_Shdr *header)
{
	for (Elf_Scn *scn = NULL; (scn = elf_nextscn(file->elf, scn));) {
		if (gelf_getshdr(scn, header) && streq(elf_file__section_name(file, header), name))
			return scn;
	}
	return NULL;
}

Elf_Data *elf_file__section_data(const struct elf_file *file, const char *name)
{
	GElf_Shdr header;
	Elf_Data *data = elf_getdata(elf_file__section(file, name, &header), NULL);

	return data && data->d_buf && data->d_size ? data : NULL;
}

bool elf_file__has_dwarf(const struct elf_file *file)
{
	GElf_Shdr header;

	return (elf_file__section(file, ".debug_info", &header) ||
		elf_file__section(file, ".zdebug_info", &header)) &&
	       header.sh_type != SHT_NOBITS && header.sh_size;
}

bool elf_file__is_debug_only(const struct elf_file *file)
{
	GElf_Shdr header;

	for (Elf_Scn *scn = NULL; (scn = elf_nextscn(file->elf, scn));) {
		if (gelf_getshdr(scn, &header) && (header.sh_flags & SHF_EXECINSTR) &&
		    header.sh_size)
			return header.sh_type == SHT_NOBITS;
	}
	return false;
}

bool elf_symtab__open(struct elf_symtab *symtab, const struct elf_file *file, unsigned int type)
{
	Elf_Data *names = NULL;
	size_t table_index = 0;
	GElf_Shdr header;

	*symtab = (struct elf_symtab){};
	for (Elf_Scn *scn = NULL;
	     (scn = elf_nextscn(file->elf, scn)) && gelf_getshdr(scn, &header);) {
		if (header.sh_type == type && !table_index) {
			table_index = elf_ndxscn(scn);
			symtab->entries = elf_getdata(scn, NULL);
			names = elf_getdata(elf_getscn(file->elf, header.sh_link), NULL);
		} else if (header.sh_type == SHT_SYMTAB_SHNDX && header.sh_link == table_index) {
			symtab->extended_indexes = elf_getdata(scn, NULL);
		}
	}
	if (!symtab->entries || !names || !names->d_buf || !names->d_size)
		return false;
	symtab->count = symtab->entries->d_size / gelf_fsize(file->elf, ELF_T_SYM, 1, EV_CURRENT);
	symtab->names = names->d_buf;
	symtab->names_size = names->d_size;
	return symtab->count <= INT_MAX && !symtab->names[symtab->names_size - 1];
}

bool elf_symtab__get(const struct elf_symtab *symtab, size_t index, GElf_Sym *symbol,
		     size_t *section_index)
{
	Elf32_Word extended = 0;

	if (index >= symtab->count ||
	    !gelf_getsymshndx(symtab->entries, symtab->extended_indexes, (int)index, symbol,
			      &extended) ||
	    symbol->st_name >= symtab->names_size)
		return false;
	if (symbol->st_shndx == SHN_XINDEX)
		*section_index = extended;
	else
		*section_index = symbol->st_shndx < SHN_LORESERVE ? symbol->st_shndx : 0;
	return true;
}
