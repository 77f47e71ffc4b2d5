// SPDX-License-Identifier: GPL-2.0
#include "util/debuginfo/server.h"

#include <elfutils/debuginfod.h>
#include <errno.h>
#include <string.h>
#include <time.h>
#include <unistd.h>
#include <zlib.h>

#include "util/base/dynlib.h"
#include "util/base/file.h"
#include "util/base/log.h"
#include "util/base/memory.h"
#include "util/index/store.h"

/* For this long, servers that have not answered are left alone. */
#define SILENCE_MINUTES 10
/* A failure that took this long counts as no answer, whatever its code. */
#define SLOW_FAILURE_SECONDS 5

struct libdebuginfod {
	DYNLIB_POINTER(debuginfod_begin);
	DYNLIB_POINTER(debuginfod_end);
	DYNLIB_POINTER(debuginfod_find_debuginfo);
	DYNLIB_POINTER(debuginfod_find_source);
	DYNLIB_POINTER(debuginfod_set_progressfn);
	DYNLIB_POINTER(debuginfod_set_user_data);
	DYNLIB_POINTER(debuginfod_get_user_data);
};

static struct error *libdebuginfod__load(struct libdebuginfod *library)
{
	const struct dynlib_binding bindings[] = {
		DYNLIB_BIND(library, debuginfod_begin),
		DYNLIB_BIND(library, debuginfod_end),
		DYNLIB_BIND(library, debuginfod_find_debuginfo),
		DYNLIB_BIND(library, debuginfod_find_source),
		DYNLIB_BIND(library, debuginfod_set_progressfn),
		DYNLIB_BIND(library, debuginfod_set_user_data),
		DYNLIB_BIND(library, debuginfod_get_user_data),
	};

	return dynlib__load(DEBUGINFOD_SONAME, bindings, ARRAY_SIZE(bindings));
}

static const char *server_list(void)
{
	const char *urls = secure_getenv(DEBUGINFOD_URLS_ENV_VAR) ?: "";

	return urls + strspn(urls, " ");
}

bool debug_server__is_set(void)
{
	return *server_list();
}

/* It is given only the client, so it has to look up again the function that gets our data. */
static int report_progress(debuginfod_client *client, long done, long total)
{
	struct libdebuginfod library;

	if (!error__ignore(libdebuginfod__load(&library)))
		progress__report(library.debuginfod_get_user_data(client),
				 "Downloading from debuginfod", done > 0 ? done : 0,
				 total > 0 ? total : 0);
	return 0;
}

/* Other servers, or more patience, are worth a new try. */
static const char *silence_file(struct arena *arena)
{
	const char *key = arena__printf(arena, "%s\n%s", server_list(),
					secure_getenv(DEBUGINFOD_TIMEOUT_ENV_VAR) ?: "");

	return arena__printf(arena, "silent-servers-%08lx",
			     crc32_z(0, (const u8 *)key, strlen(key)));
}

/* When the servers last failed to answer. It serves this command even if nothing can be saved. */
static time_t silent_since;

static void remember_silence(struct arena *arena)
{
	silent_since = time(NULL);
	index_store__save(silence_file(arena),
			  &(struct iovec){ &silent_since, sizeof(silent_since) }, 1);
}

static bool was_silent_lately(struct arena *arena)
{
	int fd __close = index_store__open(silence_file(arena));
	time_t now = time(NULL), since;

	if (fd < 0 || read(fd, &since, sizeof(since)) != sizeof(since))
		since = silent_since;
	return since <= now && since > now - (time_t)SILENCE_MINUTES * 60;
}

static struct error *no_answer(void)
{
	return error__new(
		ETIME,
		"debuginfod at %s did not answer. It is asked again after %d minutes, or with another " DEBUGINFOD_TIMEOUT_ENV_VAR
		".",
		server_list(), SILENCE_MINUTES);
}

/* @source is NULL for the debug file itself. */
static struct error *fetch(struct context *context, const char *build_id, const char *source,
			   const char **path)
{
	const unsigned char *id = (const unsigned char *)build_id;
	struct libdebuginfod library;
	char *cached __free = NULL;
	debuginfod_client *client;
	bool has_retry_limit = secure_getenv(DEBUGINFOD_RETRY_LIMIT_ENV_VAR);
	time_t start = time(NULL);
	int fd __close = -1;

	if (was_silent_lately(context->arena))
		return no_answer();
	TRY(libdebuginfod__load(&library));
	client = library.debuginfod_begin();
	if (!client)
		out_of_memory();
	pr_debug("Asking debuginfod for %s of build %s\n", source ?: "the debug info", build_id);
	library.debuginfod_set_user_data(client, context->progress);
	library.debuginfod_set_progressfn(client, report_progress);
	/* By default the library waits three times. A traced command must not inherit this. */
	if (!has_retry_limit)
		setenv(DEBUGINFOD_RETRY_LIMIT_ENV_VAR, "0", true);
	/* A length of 0 says that the ID is text. */
	fd = source ? library.debuginfod_find_source(client, id, 0, source, &cached) :
		      library.debuginfod_find_debuginfo(client, id, 0, &cached);
	if (!has_retry_limit)
		unsetenv(DEBUGINFOD_RETRY_LIMIT_ENV_VAR);
	progress__end(context->progress);
	library.debuginfod_end(client);
	if (fd == -ENOENT)
		return error__new(ENOENT, "debuginfod at %s", server_list());
	if (fd == -ETIME || (fd < 0 && time(NULL) - start >= SLOW_FAILURE_SECONDS)) {
		pr_debug("debuginfod failed: %s\n", strerror(-fd));
		remember_silence(context->arena);
		return no_answer();
	}
	if (fd < 0)
		return error__errno(-fd, "Failed to download from debuginfod at %s", server_list());
	*path = arena__strdup(context->arena, cached);
	return NULL;
}

/* As debuginfod-find(1) describes it. The library has no call that only looks into its cache. */
const char *debug_server__cached_path(struct arena *arena, const char *build_id)
{
	const char *own = secure_getenv(DEBUGINFOD_CACHE_PATH_ENV_VAR);
	const char *common = secure_getenv("XDG_CACHE_HOME"), *home = secure_getenv("HOME");

	if (own)
		return arena__printf(arena, "%s/%s/debuginfo", own, build_id);
	if (!common && !home)
		return NULL;
	return arena__printf(arena, "%s%s/debuginfod_client/%s/debuginfo", common ?: home,
			     common ? "" : "/.cache", build_id);
}

struct error *debug_server__fetch_debug_file(struct context *context, const char *build_id,
					     const char **path)
{
	return fetch(context, build_id, NULL, path);
}

struct error *debug_server__fetch_source(struct context *context, const char *build_id,
					 const char *source, const char **path)
{
	return fetch(context, build_id, source, path);
}
