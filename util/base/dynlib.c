// SPDX-License-Identifier: GPL-2.0
#include "util/base/dynlib.h"

#include <dlfcn.h>
#include <errno.h>

struct error *dynlib__load(const char *soname, const struct dynlib_binding *bindings, size_t count)
{
	void *library = dlopen(soname, RTLD_LAZY | RTLD_LOCAL);

	if (!library)
		return error__new(ELIBACC, "This needs the library %s: %s", soname, dlerror());
	for (size_t i = 0; i < count; i++) {
		*bindings[i].pointer = dlsym(library, bindings[i].name);
		if (!*bindings[i].pointer)
			return error__new(ELIBBAD, "%s is too old: it lacks %s().", soname,
					  bindings[i].name);
	}
	return NULL;
}
