/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_TARGET_TARGET_H
#define PERF_TARGET_TARGET_H

#include "util/base/context.h"
#include "util/debuginfo/search.h"
#include "util/dwarf/debuginfo.h"
#include "util/symbol/kallsyms.h"

enum target_kind {
	TARGET_KERNEL,
	TARGET_MODULE,
	TARGET_PROGRAM
};

/* One vmlinux, module, program or library. */
struct target {
	struct context *context;
	struct targets *owner;
	enum target_kind kind;
	const char *name; /* "kernel", a module's name, or a program's absolute path */
	const struct arch *arch;
	bool is_running; /* the running kernel, or a module that is loaded into it */

	struct elf_file *file;	     /* the one that runs; NULL if kallsyms stands in */
	struct elf_file *debug_file; /* may be @file; NULL if there is none */
	struct layout layout;
	struct symbols *symbols;
	bool has_addresses; /* false if kallsyms stands in and hides them */

	struct source_symbols *source_symbols; /* private to function/match.c */
	struct kprobe_bans *bans;	       /* private to kprobe-ban.c */
	struct decoded_run *run;	       /* private to harm.c */
	struct debuginfo *debuginfo;	       /* use target__debuginfo() */
	struct debug_search search;
	struct strmap routines; /* use routine__get() */
	struct strmap flows;	/* use flow__of_function() */
	size_t instructions_in_flows;
	struct strmap folded_calls;   /* private to line/folded-call.c */
	struct sources *sources;      /* private to source/text.c */
	struct btf_types *btf;	      /* use target__btf() */
	struct type_catalog *catalog; /* private to compute/lookup.c */
};

DEFINE_VEC(target_list, struct target *);

/* The targets of one command, each opened once. */
struct targets {
	struct context *context;
	const char *vmlinux;	/* -k, or NULL to search */
	bool offline;		/* a file named by path need not be the running one */
	const char *debug_file; /* --debug-file, or NULL */
	bool stays_local;	/* targets opened from now on do not ask debuginfod */
	bool keep_mangled;	/* --no-demangle */
	bool demangle_kernel;
	int pid;	   /* -p, or 0 */
	int namespace_pid; /* --target-ns, or 0 */

	struct target *kernel;
	struct strmap modules;
	struct strmap programs;
	struct strmap uprobe_files; /* the records for explain_staleness() */
	struct kallsyms kallsyms;
	struct btf_types *running_btf;
};

struct error *targets__kernel(struct targets *targets, struct target **result);
struct error *targets__module(struct targets *targets, const char *name_or_path,
			      struct target **result);
struct error *targets__program(struct targets *targets, const char *path, struct target **result);
struct error *targets__kallsyms(struct targets *targets, const struct kallsyms **result);

/* The loaded modules in which a function's symbol matches. */
struct error *targets__modules_defining(struct targets *targets, struct name_pattern function,
					struct strings *modules);

/* The code at an address of the running kernel, in vmlinux or in a module. */
struct error *targets__code_at(struct targets *targets, struct runtime_addr address,
			       struct target **target, struct site *site);

/* Opens the DWARF on first use. *@result is NULL, and that is no error, if there is none. */
struct error *target__debuginfo(struct target *target, struct debuginfo **result);

/* If the target has no DWARF, adds to @error where it was sought and what would bring it. */
struct error *target__explain_no_debuginfo(struct target *target, struct error *error)
	__attribute__((returns_nonnull));

/* The same for an error that already says that there is no debug info. */
struct error *target__report_debug_search(struct target *target, struct error *error);

/* The same for a function that was not found, unless @error already gives a likelier reason. */
struct error *target__explain_unknown_function(struct target *target, struct error *error)
	__attribute__((returns_nonnull));

/* For a distribution's kernel or module, adds to @error which package has the source. */
struct error *target__explain_no_source(struct target *target, struct error *error)
	__attribute__((returns_nonnull));

/* The BTF of a kernel or a module, opened on first use. */
struct error *target__btf(struct target *target, struct btf_types **result);

/* A copy, from debuginfod, of the source file that the DWARF calls @path; or NULL. */
const char *target__fetch_source(struct target *target, const char *path);

/* For the target that the user chose: it suits this machine, and --debug-file belongs to it. */
struct error *target__check_choice(struct target *target);

/* That of its file, or else what the running kernel says; NULL if there is none. */
const char *target__build_id(const struct target *target);

/* The sorted names of its functions. */
void target__function_names(struct target *target, struct strings *names);
void target__functions_matching(struct target *target, struct name_pattern pattern,
				struct strings *names);

/* For the files that open targets. */
struct target *target__from_file(struct targets *targets, enum target_kind kind, const char *name,
				 struct elf_file *file);
struct debug_search targets__new_search(const struct targets *targets);
void target__find_debug_file(struct target *target);
struct error *target__from_kallsyms(struct targets *targets, const char *module,
				    struct target **result);

/* As a plan spells it. */
const char *target_kind__name(enum target_kind kind);

#endif
