// SPDX-License-Identifier: GPL-2.0
#include "util/follow/function.h"

#include "util/base/string.h"
#include "util/display/number.h"
#include "util/place/shown-name.h"
#include "util/value/reader.h"

struct kernel_code {
	struct target *target; /* NULL if there is none */
	struct site site;
};

static void release_map(void *map)
{
	idmap__release(map, NULL);
}

static struct followed_image *image_of(struct followed_functions *functions, struct target *target)
{
	struct arena *arena = target->context->arena;
	struct followed_image *image;

	vec_for_each(known, &functions->images) {
		if ((*known)->target == target)
			return *known;
	}
	image = *vec__push(arena, &functions->images, arena__new(arena, struct followed_image));
	*image = (struct followed_image){ functions, target };
	arena__on_release(arena, release_map, &image->functions);
	arena__on_release(arena, release_map, &image->texts);
	return image;
}

struct followed_function *followed_functions__at(struct followed_functions *functions,
						 struct target *target, struct site site)
{
	const struct symbol *symbol = symbols__at(target->symbols, site);
	struct followed_image *image = image_of(functions, target);
	struct arena *arena = target->context->arena;
	struct region region = { symbol ? symbol->site : site, 0, symbol };
	struct followed_function *function;

	if (target->kind == TARGET_PROGRAM ? !region_at(target, site, &region) : !symbol)
		return NULL;
	function = idmap__get(&image->functions, site__address(region.start).value);
	if (function)
		return function;
	function = arena__new(arena, struct followed_function);
	*function = (struct followed_function){ image, region.start, region.symbol };
	function->name = region.symbol ?
				 shown_symbol_name(target, region.symbol->name, false) :
				 arena__printf(arena, "0x%llx", site__address(region.start).value);
	function->name =
		arena__strndup(arena, function->name, symbol_name__base_length(function->name));
	idmap__set(&image->functions, site__address(region.start).value, function);
	arena__on_release(arena, release_map, &function->located_lines);
	arena__on_release(arena, release_map, &function->doubts);
	return function;
}

/* A search of kallsyms takes milliseconds, and vmlinux is moved as a whole. */
bool followed_functions__locate(struct followed_functions *functions, u64 address,
				struct target **target, struct site *site)
{
	struct targets *targets = functions->targets;
	struct kernel_code *code;

	*target = targets->kernel;
	if (functions->knows_slide &&
	    layout__code_at(&targets->kernel->layout,
			    (struct image_addr){ address - functions->slide }, site) &&
	    targets->kernel->file)
		return true;
	code = idmap__get(&functions->by_kernel_address, address);
	if (!code) {
		if (!functions->by_kernel_address.count)
			arena__on_release(targets->context->arena, release_map,
					  &functions->by_kernel_address);
		code = arena__new(targets->context->arena, struct kernel_code);
		if (error__ignore(targets__code_at(targets, (struct runtime_addr){ address },
						   &code->target, &code->site)))
			code->target = NULL;
		idmap__set(&functions->by_kernel_address, address, code);
	}
	if (code->target && code->target->kind == TARGET_KERNEL) {
		functions->knows_slide = true;
		functions->slide = address - site__address(code->site).value;
	}
	*target = code->target;
	*site = code->site;
	return code->target;
}

struct followed_function *followed_functions__in_kernel(struct followed_functions *functions,
							u64 address)
{
	struct target *target;
	struct site site;

	return followed_functions__locate(functions, address, &target, &site) ?
		       followed_functions__at(functions, target, site) :
		       NULL;
}

struct followed_function *followed_functions__called_by(struct followed_functions *functions,
							const struct code_body *body,
							const struct body_line *call)
{
	return call->callee_site.section ?
		       followed_functions__at(functions, body->target, call->callee_site) :
		       NULL;
}

bool followed_function__is_part(const struct followed_function *function)
{
	return function->symbol && symbol_name__piece(function->symbol->name) == PIECE_PART;
}

bool followed_function__continues(const struct followed_function *part,
				  const struct followed_function *head)
{
	return part && head && followed_function__is_part(part) &&
	       !followed_function__is_part(head) && streq(part->name, head->name);
}

struct code_body *followed_function__body(struct followed_function *function)
{
	struct followed_image *image = function->image;
	struct code_body *body;

	if (function->has_read_body)
		return function->body;
	function->has_read_body = true;
	image->patches = image->patches ?: patches__read(image->target);
	body = arena__new(image->target->context->arena, struct code_body);
	if (!error__ignore(code_body__read(body, image->target, image->patches, function->entry)))
		function->body = body;
	return function->body;
}

static bool open_reader(const struct probe_place *place, bool at_return, struct reader *reader)
{
	if (error__ignore(reader__open(reader, place, at_return, true)))
		return false;
	reader->extends_signs = reader->computes = reader->pool->computes = true;
	return true;
}

/* Nobody has asked for these values by name, so one that may be wrong is left out. */
static const struct argument_facts *facts_of(const struct reading *reading)
{
	return reading->fields.count == 1 && !reading->reason && !reading->is_unchecked ?
		       &reading->fields.items->facts :
		       NULL;
}

static void classify(struct followed_function *function, const struct display *display)
{
	bool is_in_kernel = function->image->target->kind != TARGET_PROGRAM;

	function->result_size = display->bits / 8 ?: sizeof(u64);
	if (display->kind == DISPLAY_POINTER ||
	    (display->kind == DISPLAY_NUMBER &&
	     (display->style == STYLE_POINTER || display->style == STYLE_FUNCTION)))
		function->class = RESULT_POINTER;
	else if (display->kind == DISPLAY_NUMBER && display->style == STYLE_BOOL)
		function->class = RESULT_BOOL;
	else if (display->kind == DISPLAY_NUMBER && display->style != STYLE_FLOAT &&
		 (display->is_signed || display->bits >= (is_in_kernel ? 32 : 64)))
		function->class = RESULT_NUMBER;
}

enum result_class followed_function__read_result(struct followed_function *function)
{
	struct target *target = function->image->target;
	struct probe_argument argument;
	struct reading reading = {};
	struct probe_place place;
	struct reader reader;

	if (function->has_read_result)
		return function->class;
	function->has_read_result = true;
	function->result_size = sizeof(int);
	if (error__ignore(probe_place__at(target, function->entry, &place)) ||
	    !open_reader(&place, true, &reader) ||
	    error__ignore(probe_argument__parse(target->context->arena, "$retval", &argument)))
		return function->class;
	error__ignore(reader__read(&reader, &argument, &reading));
	if (!reader.frame.scope.addr)
		return function->class;
	function->class = RESULT_OTHER;
	function->result = facts_of(&reading);
	if (function->result && function->result->display)
		classify(function, function->result->display);
	return function->class;
}

bool is_failed_result(struct followed_function *function, u64 result)
{
	enum result_class class =
		function ? followed_function__read_result(function) : RESULT_UNTYPED;
	unsigned int size = function ? function->result_size : sizeof(int);
	s64 number = sign_extend(result & low_bytes(size), size * 8);
	bool is_errno = number < 0 && number >= -MAX_ERRNO;

	switch (class) {
	case RESULT_UNTYPED:
		return is_errno && (!(result >> 32) || (s64)result == number);
	case RESULT_NUMBER:
		return function->result->display->is_signed ? number < 0 : is_errno;
	case RESULT_POINTER:
		return !number || is_errno;
	case RESULT_BOOL:
		return !number;
	default:
		return false;
	}
}

/* No branch tests a constant. Where the turns of a loop share one, it is that of the last turn. */
static bool is_constant(const struct argument_facts *facts)
{
	return facts && facts->data.count == 1 && facts->data.items->value &&
	       facts->data.items->value->kind == EXPR_CONSTANT;
}

void read_variables_at(const struct probe_place *place, bool only_parameters,
		       struct named_facts_list *list)
{
	struct arena *arena = place->target->context->arena;
	struct variables variables = {};
	struct reader reader;

	if (!open_reader(place, false, &reader) ||
	    error__ignore(reader__need_frame(&reader, "$params")))
		return;
	find_variables(arena, &reader.frame, false, &variables);
	vec_for_each(variable, &variables) {
		struct reading reading;

		if (only_parameters && !variable->is_parameter)
			continue;
		reader__read_variable(&reader, variable, &reading);
		if (variable->is_parameter || !is_constant(facts_of(&reading)))
			vec__push(arena, list,
				  (struct named_facts){ variable->name, facts_of(&reading) });
	}
}

const struct named_facts_list *followed_function__parameters(struct followed_function *function)
{
	struct probe_place place;

	if (!function->has_read_parameters &&
	    !error__ignore(probe_place__at(function->image->target, function->entry, &place)))
		read_variables_at(&place, true, &function->parameters);
	function->has_read_parameters = true;
	return &function->parameters;
}
