// SPDX-License-Identifier: GPL-2.0
#include "util/debug/server.h"

#include <elfutils/debuginfod.h>
#include <errno.h>
#include <string.h>

#include "util/base/dynlib.h"
#include "util/base/file.h"
#include "util/base/log.h"
#include "util/base/memory.h"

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

/* @source is NULL for the debug file itself. */
static struct error *fetch(struct context *context, const char *build_id, const char *source,
			   const char **path)
{
	const unsigned char *id = (const unsigned char *)build_id;
	struct libdebuginfod library;
	char *cached __free = NULL;
	debuginfod_client *client;
	int fd __close = -1;

	TRY(libdebuginfod__load(&library));
	client = library.debuginfod_begin();
	if (!client)
		out_of_memory();
	pr_debug("Asking debuginfod for %s of build %s\n", source ?: "the debug info", build_id);
	library.debuginfod_set_user_data(client, context->progress);
	library.debuginfod_set_progressfn(client, report_progress);
	/* A length of 0 says that the ID is text. */
	fd = source ? library.debuginfod_find_source(client, id, 0, source, &cached) :
		      library.debuginfod_find_debuginfo(client, id, 0, &cached);
	progress__end(context->progress);
	library.debuginfod_end(client);
	if (fd == -ENOENT)
		return error__new(ENOENT, "debuginfod at %s", server_list());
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
