// SPDX-License-Identifier: GPL-2.0
/* A file is a header and the content, in host order. */
#include "util/index/index.h"

#include <string.h>
#include <sys/mman.h>
#include <unistd.h>
#include <zlib.h>

#include "util/base/file.h"
#include "util/base/log.h"
#include "util/base/parallel.h"
#include "util/index/store.h"

#define MAGIC "PPINDEX"
#define MAX_IDENTITY_LENGTH 64

/* A build ID is not enough: dwz, objcopy and forgers all change a file and keep it. */
struct file_identity {
	u64 device, inode, size;
	u64 modified_ns, changed_ns;
	u64 build_id_checksum;
};

struct index_header {
	char magic[8];
	u32 format;
	u32 checksum; /* of the content */
	u64 size;
	struct file_identity files[2];
	u64 padding; /* aligns the content */
};

struct index {
	struct arena *arena;
	struct index_source source;
	const char *name; /* NULL if the disk is not used */
	struct index_header header;
	u8 *content;
	u8 *built;     /* the content, if it is not from the file */
	void *mapping; /* else of that whole file */
	bool is_new;
	struct side_task building;
};

static u32 checksum(const void *bytes, size_t size)
{
	return crc32_z(0, bytes, size);
}

static u64 nanoseconds(struct timespec time)
{
	return time.tv_sec * 1000000000ULL + time.tv_nsec;
}

static bool identify(const struct elf_file *file, struct file_identity *identity)
{
	const char *build_id;

	if (!file)
		return true;
	build_id = file->build_id ?: "";
	*identity = (struct file_identity){
		.device = file->status.st_dev,
		.inode = file->status.st_ino,
		.size = file->status.st_size,
		.modified_ns = nanoseconds(file->status.st_mtim),
		.changed_ns = nanoseconds(file->status.st_ctim),
		.build_id_checksum = checksum(build_id, strlen(build_id)),
	};
	/* A file that exists only in memory cannot be recognized in a later run. */
	return S_ISREG(file->status.st_mode);
}

static void index__save(struct index *index)
{
	const struct iovec parts[] = {
		{ &index->header, sizeof(index->header) },
		{ index->content, index->header.size },
	};

	index->header.checksum = checksum(index->content, index->header.size);
	index_store__save(index->name, parts, ARRAY_SIZE(parts));
}

static void *index__build_and_save(void *object)
{
	struct index *index = object;
	STRBUF(content);

	index->source.build(index->source.object, &content);
	index->header.size = content.length;
	index->content = index->built = (u8 *)strbuf__detach(&content);
	if (index->name && index->header.size)
		index__save(index);
	return NULL;
}

static void index__build(struct index *index)
{
	if (index->name)
		pr_debug("Indexing the %s of %s\n", index->source.kind,
			 index->source.identity ?: index->source.files[0]->path);
	index->is_new = true;
	if (index->source.can_build_aside)
		side_task__start(&index->building, index__build_and_save, index);
	else
		index__build_and_save(index);
}

const void *index__read(struct index *index, u64 offset, u64 size)
{
	side_task__wait(&index->building);
	if (offset > index->header.size || size > index->header.size - offset)
		return NULL;
	return index->content + offset;
}

static void index__unmap(struct index *index)
{
	if (index->mapping)
		munmap(index->mapping, sizeof(index->header) + index->header.size);
	index->mapping = NULL;
}

static void index__release(void *object)
{
	struct index *index = object;

	side_task__wait(&index->building);
	free(index->built);
	index__unmap(index);
}

static struct index *index__new(struct arena *arena, const struct context *context,
				const struct index_source *source)
{
	struct index *index = arena__new(arena, struct index);
	struct file_identity *files = index->header.files;

	*index = (struct index){ arena, *source, .header = { MAGIC, INDEX_FORMAT } };
	if (context && !context->no_index && identify(source->files[0], &files[0]) &&
	    identify(source->files[1], &files[1]))
		index->name =
			arena__printf(arena, "%.*s-%08x.%s", MAX_IDENTITY_LENGTH,
				      source->identity			 ?:
					      source->files[0]->build_id ?:
									   "none",
				      checksum(files, sizeof(index->header.files)), source->kind);
	arena__on_release(arena, index__release, index);
	return index;
}

static bool index__read_header(struct index *index, int fd)
{
	struct index_header stored;
	struct stat status;

	if (fstat(fd, &status) || read(fd, &stored, sizeof(stored)) != sizeof(stored))
		return false;
	index->header.checksum = stored.checksum;
	index->header.size = stored.size;
	return !memcmp(&index->header, &stored, sizeof(stored)) && stored.size <= INT32_MAX &&
	       sizeof(stored) + stored.size == (u64)status.st_size;
}

static bool index__is_whole(const struct index *index, int fd)
{
	if (index_store__is_sealed(fd))
		return true;
	if (checksum(index->content, index->header.size) != index->header.checksum)
		return false;
	index_store__seal(fd);
	return true;
}

static bool index__load(struct index *index)
{
	int fd __close = index->name ? index_store__open(index->name) : -1;
	void *mapping;

	if (fd < 0 || !index__read_header(index, fd))
		return false;
	mapping = mmap(NULL, sizeof(index->header) + index->header.size, PROT_READ | PROT_WRITE,
		       MAP_PRIVATE | MAP_NORESERVE, fd, 0);
	if (mapping == MAP_FAILED)
		return false;
	index->mapping = mapping;
	index->content = (u8 *)mapping + sizeof(index->header);
	if (!index__is_whole(index, fd)) {
		pr_debug("The index %s is damaged.\n", index->name);
		index__unmap(index);
		return false;
	}
	pr_debug("Using the index %s\n", index->name);
	return true;
}

struct index *index__open(struct arena *arena, const struct context *context,
			  const struct index_source *source)
{
	struct index *index = index__new(arena, context, source);

	if (!index__load(index))
		index__build(index);
	return index;
}

struct index *index__open_saved(struct arena *arena, const struct context *context,
				const struct index_source *source)
{
	struct index *index = index__new(arena, context, source);

	return index__load(index) ? index : NULL;
}

bool index__is_new(const struct index *index)
{
	return index->is_new;
}

void *index__content(struct index *index, size_t *size)
{
	side_task__wait(&index->building);
	*size = index->header.size;
	return index->content;
}

void index__keep(const struct context *context, const struct index_source *source, void *bytes,
		 size_t size)
{
	ARENA(scratch);
	struct index *index = index__new(&scratch, context, source);

	index->content = bytes;
	index->header.size = size;
	if (index->name)
		index__save(index);
}
