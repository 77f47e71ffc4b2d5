/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_FOLLOW_FUNCTION_H
#define PERF_FOLLOW_FUNCTION_H

#include "util/place/place.h"
#include "util/replay/cause.h"
#include "util/syntax/facts.h"

/* The functions that a trace meets. All that costs time is worked out on first use. */

struct named_facts {
	const char *name;
	const struct argument_facts *facts; /* NULL if it cannot be read */
};

DEFINE_VEC(named_facts_list, struct named_facts);

DEFINE_VEC(function_list, struct followed_function *);

struct followed_image {
	struct followed_functions *owner;
	struct target *target;
	const struct patches *patches;
	struct idmap functions;	      /* by the address of the entry */
	bool has_pointer_calls;	      /* whose callees are yet to be sought */
	struct target_list libraries; /* private to callees.c */
	struct idmap texts;	      /* private to locate.c */
};

struct followed_function {
	struct followed_image *image;
	struct site entry;
	const struct symbol *symbol; /* NULL in stripped code */
	const char *name;

	bool is_top;
	bool is_asked_for; /* by --also */
	bool is_reached;   /* by the search for callees, at this @depth */
	bool is_probed;
	bool is_refused;	 /* its entry or a return cannot take a probe */
	bool is_seen_by_callers; /* so their calls of it have the probes */
	bool has_branch_probes;
	unsigned int depth;

	/* Without a file: what the running kernel's code shows, after read_live_callees(). */
	bool has_live_code, calls_by_pointer;
	struct function_list live_callees;

	/* Use the functions below. */
	struct code_body *body;
	bool has_read_body, has_read_result, has_read_parameters;
	enum result_class class;
	unsigned int result_size;
	const struct argument_facts *result;
	struct named_facts_list parameters;
	struct idmap located_lines; /* private to locate.c */
	struct idmap doubts;	    /* private to doubt.c */
};

/* All zeros but the first is empty. */
struct followed_functions {
	struct targets *targets;
	VEC(struct followed_image *) images;
	struct idmap by_kernel_address;
	bool knows_slide;
	u64 slide; /* of vmlinux */
};

/* NULL if @site is in no known function. */
struct followed_function *followed_functions__at(struct followed_functions *functions,
						 struct target *target, struct site site);

/* The one in the same target that the direct @call of @body leads into; or NULL. */
struct followed_function *followed_functions__called_by(struct followed_functions *functions,
							const struct code_body *body,
							const struct body_line *call);

/* The code at an address of the running kernel. */
bool followed_functions__locate(struct followed_functions *functions, u64 address,
				struct target **target, struct site *site);
struct followed_function *followed_functions__in_kernel(struct followed_functions *functions,
							u64 address);

/* gcc may split a function, and have its head call the rest. @part and @head may be NULL. */
bool followed_function__is_part(const struct followed_function *function);
bool followed_function__continues(const struct followed_function *part,
				  const struct followed_function *head);

/* NULL if its code cannot be read. */
struct code_body *followed_function__body(struct followed_function *function);

/* The first also fills in @result and @result_size. */
enum result_class followed_function__read_result(struct followed_function *function);
const struct named_facts_list *followed_function__parameters(struct followed_function *function);

/* Whether @result is a failure. @function may be NULL. */
bool is_failed_result(struct followed_function *function, u64 result);

/* The parameters at @place, and unless @only_parameters the locals that are not constant there. */
void read_variables_at(const struct probe_place *place, bool only_parameters,
		       struct named_facts_list *list);

#endif
