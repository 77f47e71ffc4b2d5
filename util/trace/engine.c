// SPDX-License-Identifier: GPL-2.0
#include "util/trace/engine.h"

#include <errno.h>
#include <linux/magic.h>
#include <sys/vfs.h>

#include "util/base/string.h"
#include "util/bpf/program.h"
#include "util/kernel/kernel.h"
#include "util/kernel/tracefs.h"
#include "util/syntax/condition.h"
#include "util/trace/bpf-backend.h"
#include "util/trace/tracefs-backend.h"

/* It has sleepable uprobes, and maps that allocate in any context. */
#define OLDEST_LINUX "6.1"

const char *engine__name(enum engine engine)
{
	return engine == ENGINE_BPF ? "bpf" : "events";
}

struct error *parse_engine(const char *name, enum engine *engine)
{
	for (*engine = ENGINE_BPF; *engine <= ENGINE_EVENTS; ++*engine) {
		if (streq(name, engine__name(*engine)))
			return NULL;
	}
	return error__new(EINVAL, "  Error: --engine takes bpf or events, not '%s'.", name);
}

/* These are about the header of a tracefs event, or are tests that only tracefs has. */
static bool needs_tracefs(const struct condition *comparison)
{
	return streq(comparison->field, "common_type") ||
	       streq(comparison->field, "common_flags") ||
	       streq(comparison->field, "common_preempt_count") ||
	       streq(comparison->suffix, ".function") || streq(comparison->suffix, ".ustring");
}

static const char *find_tracefs_test(const struct condition *condition)
{
	if (condition->kind == CONDITION_COMPARISON && needs_tracefs(condition))
		return condition->text;
	vec_for_each(operand, &condition->operands) {
		const char *test = find_tracefs_test(*operand);

		if (test)
			return test;
	}
	return NULL;
}

static const char *explain_filter(struct arena *arena, const char *filter)
{
	const struct condition *condition;
	const char *test;

	if (!filter || error__ignore(condition__parse(arena, filter, &condition)))
		return NULL;
	test = find_tracefs_test(condition);
	return test ? arena__printf(arena, "only tracefs can test '%s'", test) : NULL;
}

/* A plain folder can stand in for it, in which no probe can carry a program. */
static bool has_tracefs(struct context *context)
{
	struct statfs system;
	const char *root;

	return !error__ignore(tracefs__root(context, &root)) && !statfs(root, &system) &&
	       system.f_type == TRACEFS_MAGIC;
}

/* A kernel may lack BPF or CONFIG_BPF_EVENTS, and a container or a security module may bar it. */
static const char *try_loading(struct runtime *runtime)
{
	struct arena *arena = runtime->context->arena;
	struct assembler code = { arena };
	struct error *error;
	int fd, cause;

	if (!has_tracefs(runtime->context))
		return "tracefs cannot be opened";
	asm__return(&code, 0);
	error = program__load_code(&(struct program){ .type = BPF_PROG_TYPE_KPROBE }, runtime,
				   &code, &fd);
	if (!error)
		return NULL;
	cause = error->code;
	error__free(error);
	if (cause == EPERM)
		return "this process may not load BPF programs";
	if (cause == EPROTO)
		return "the kernel lacks CONFIG_BPF_EVENTS, or a security module bars BPF";
	return arena__printf(arena, "the kernel loads no BPF programs (%s)", strerror(cause));
}

/* NULL if BPF can serve. */
static const char *explain_no_bpf(struct context *context, const struct engine_request *request)
{
	const struct arch *arch = kernel__arch(context);
	struct runtime *runtime;

	if (!arch || !arch->saved_registers || sizeof(long) != arch->pointer_size)
		return "the BPF engine needs x86-64, arm64 or ppc64le";
	if (kernel__is_before(context, OLDEST_LINUX))
		return arena__printf(context->arena,
				     "the BPF engine needs Linux " OLDEST_LINUX ", and this is %s",
				     kernel__release(context));
	if (error__ignore(runtime__new(context, &runtime)))
		return "libbpf is not installed";
	return explain_filter(context->arena, request->filter) ?:
		       request->is_rehearsal		       ? NULL :
								 try_loading(runtime);
}

struct error *choose_engine(struct context *context, const struct engine_request *request,
			    struct engine_choice *choice)
{
	const char *obstacle;

	*choice = (struct engine_choice){ request->wanted, "--engine asks for it" };
	if (request->wanted == ENGINE_EVENTS)
		return NULL;
	obstacle = explain_no_bpf(context, request);
	if (obstacle && request->wanted == ENGINE_BPF)
		return error__new(ENOTSUP, "--engine bpf cannot be used: %s.", obstacle);
	if (obstacle)
		*choice = (struct engine_choice){ ENGINE_EVENTS, obstacle };
	else if (request->wanted == ENGINE_ANY)
		*choice = (struct engine_choice){ ENGINE_BPF,
						  "this kernel can run it, and it reads more" };
	return NULL;
}

struct error *engine__prepare(struct engine_choice *choice, struct tracer_plan *plan,
			      struct handler_options options)
{
	if (choice->engine != ENGINE_BPF)
		return NULL;
	choice->handlers = arena__new(plan->context->arena, struct plan_handlers);
	return plan_handlers__make(choice->handlers, plan, options);
}

struct error *engine__open(const struct engine_choice *choice, struct context *context,
			   struct backend **result)
{
	return choice->engine == ENGINE_BPF ? bpf_backend__open(context, choice->handlers, result) :
					      tracefs_backend__open(context, result);
}
