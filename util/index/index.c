// SPDX-License-Identifier: GPL-2.0
/* A file is a header, a CRC-32 for each block of the content, and the content, in host order. */
#include "util/index/index.h"

#include <string.h>
#include <sys/mman.h>
#include <unistd.h>
#include <zlib.h>

#include "util/base/file.h"
#include "util/base/log.h"
#include "util/base/memory.h"
#include "util/base/parallel.h"
#include "util/index/store.h"

#define MAGIC "PPINDEX"
#define BLOCK_SIZE 4096
#define CONTENT_ALIGNMENT 64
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
	u32 checksum; /* of the blocks' checksums */
	u64 size;
	struct file_identity files[2];
};

struct index {
	struct arena *arena;
	struct index_source source;
	const char *name; /* NULL if the disk is not used */
	struct index_header header;
	u8 *content;
	u8 *built; /* the content, if it is not from the file */
	bool is_new;
	struct side_task building;

	/* While blocks come from the file */
	int fd;
	u32 *checksums;
	bool *is_loaded;
	void *mapping; /* of the whole file, for index__map() */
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

static u64 index__block_count(const struct index *index)
{
	return (index->header.size + BLOCK_SIZE - 1) / BLOCK_SIZE;
}

static u64 index__content_offset(const struct index *index)
{
	u64 end = sizeof(index->header) + index__block_count(index) * sizeof(u32);

	return (end + CONTENT_ALIGNMENT - 1) & -(u64)CONTENT_ALIGNMENT;
}

static u32 index__block_checksum(const struct index *index, u64 block)
{
	u64 left = index->header.size - block * BLOCK_SIZE;

	return checksum(index->content + block * BLOCK_SIZE, left < BLOCK_SIZE ? left : BLOCK_SIZE);
}

static void index__save(struct index *index)
{
	size_t count = index__block_count(index);
	size_t padded = index__content_offset(index) - sizeof(index->header);
	u32 *checksums __free = xcalloc(padded, 1);
	const struct iovec parts[] = {
		{ &index->header, sizeof(index->header) },
		{ checksums, padded },
		{ index->content, index->header.size },
	};

	for (size_t i = 0; i < count; i++)
		checksums[i] = index__block_checksum(index, i);
	index->header.checksum = checksum(checksums, count * sizeof(u32));
	index_store__save(index->name, parts, ARRAY_SIZE(parts));
}

static void *index__build_and_save(void *object)
{
	struct index *index = object;
	STRBUF(content);

	index->source.build(index->source.object, &content);
	index->is_loaded = NULL;
	index->header.size = content.length;
	index->content = index->built = (u8 *)strbuf__detach(&content);
	if (index->name && index->header.size)
		index__save(index);
	return NULL;
}

static void index__build(struct index *index, bool is_aside)
{
	if (index->name)
		pr_debug("Indexing the %s of %s\n", index->source.kind,
			 index->source.identity ?: index->source.files[0]->path);
	index->is_new = true;
	if (is_aside)
		side_task__start(&index->building, index__build_and_save, index);
	else
		index__build_and_save(index);
}

static bool read_exactly(int fd, void *bytes, size_t size, u64 offset)
{
	return (size_t)pread(fd, bytes, size, (off_t)offset) == size;
}

static bool index__load_header(struct index *index)
{
	struct index_header stored;
	struct stat status;
	size_t count;

	if (fstat(index->fd, &status) || !read_exactly(index->fd, &stored, sizeof(stored), 0))
		return false;
	index->header.checksum = stored.checksum;
	index->header.size = stored.size;
	if (memcmp(&index->header, &stored, sizeof(stored)) != 0 || stored.size > INT32_MAX ||
	    index__content_offset(index) + stored.size != (u64)status.st_size)
		return false;
	count = index__block_count(index);
	index->checksums = arena__alloc(index->arena, count, sizeof(u32));
	if (!read_exactly(index->fd, index->checksums, count * sizeof(u32), sizeof(stored)) ||
	    checksum(index->checksums, count * sizeof(u32)) != stored.checksum)
		return false;
	pr_debug("Using the index %s\n", index->name);
	return true;
}

/* Loads the blocks from @first up to @end. */
static bool index__load_blocks(struct index *index, u64 first, u64 end)
{
	u64 start = first * BLOCK_SIZE;
	u64 stop = end < index__block_count(index) ? end * BLOCK_SIZE : index->header.size;

	if (!read_exactly(index->fd, index->content + start, stop - start,
			  index__content_offset(index) + start))
		return false;
	for (u64 block = first; block < end; block++) {
		if (index__block_checksum(index, block) != index->checksums[block])
			return false;
		index->is_loaded[block] = true;
	}
	return true;
}

static bool index__load(struct index *index, u64 offset, u64 size)
{
	u64 end = (offset + size + BLOCK_SIZE - 1) / BLOCK_SIZE;

	for (u64 first = offset / BLOCK_SIZE; first < end; first++) {
		u64 loaded = first;

		while (loaded < end && !index->is_loaded[loaded])
			loaded++;
		if (loaded > first && !index__load_blocks(index, first, loaded))
			return false;
		first = loaded;
	}
	return true;
}

static bool index__holds(const struct index *index, u64 offset, u64 size)
{
	return offset <= index->header.size && size <= index->header.size - offset;
}

const void *index__read(struct index *index, u64 offset, u64 size)
{
	side_task__wait(&index->building);
	if (index->is_loaded && index__holds(index, offset, size) &&
	    !index__load(index, offset, size)) {
		pr_debug("The index %s is damaged.\n", index->name);
		index__build(index, false);
	}
	return index__holds(index, offset, size) ? index->content + offset : NULL;
}

static void index__release(void *object)
{
	struct index *index = object;

	side_task__wait(&index->building);
	free(index->built);
	if (index->mapping)
		munmap(index->mapping, index__content_offset(index) + index->header.size);
	close_descriptor(&index->fd);
}

static struct index *index__new(struct arena *arena, const struct context *context,
				const struct index_source *source)
{
	struct index *index = arena__new(arena, struct index);
	struct file_identity *files = index->header.files;

	*index = (struct index){ arena, *source, .header = { MAGIC, INDEX_FORMAT }, .fd = -1 };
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

static bool index__open_file(struct index *index)
{
	index->fd = index->name ? index_store__open(index->name) : -1;
	return index->fd >= 0 && index__load_header(index);
}

static bool index__open_blocks(struct index *index)
{
	if (!index__open_file(index))
		return false;
	index->is_loaded = arena__alloc(index->arena, index__block_count(index), sizeof(bool));
	index->content = arena__alloc(index->arena, index->header.size, 1);
	return true;
}

struct index *index__open(struct arena *arena, const struct context *context,
			  const struct index_source *source)
{
	struct index *index = index__new(arena, context, source);

	if (!index__open_blocks(index))
		index__build(index, source->can_build_aside);
	return index;
}

struct index *index__open_saved(struct arena *arena, const struct context *context,
				const struct index_source *source)
{
	struct index *index = index__new(arena, context, source);

	return index__open_blocks(index) ? index : NULL;
}

bool index__is_new(const struct index *index)
{
	return index->is_new;
}

static bool index__is_whole(const struct index *index)
{
	if (index_store__is_sealed(index->fd))
		return true;
	for (u64 block = 0; block < index__block_count(index); block++) {
		if (index__block_checksum(index, block) != index->checksums[block]) {
			pr_debug("The index %s is damaged.\n", index->name);
			return false;
		}
	}
	index_store__seal(index->fd);
	return true;
}

void *index__map(struct arena *arena, const struct context *context,
		 const struct index_source *source, size_t *size)
{
	struct index *index = index__new(arena, context, source);
	void *mapping;

	if (!index__open_file(index))
		return NULL;
	mapping = mmap(NULL, index__content_offset(index) + index->header.size,
		       PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_NORESERVE, index->fd, 0);
	if (mapping == MAP_FAILED)
		return NULL;
	index->mapping = mapping;
	index->content = (u8 *)mapping + index__content_offset(index);
	*size = index->header.size;
	return index__is_whole(index) ? index->content : NULL;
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
