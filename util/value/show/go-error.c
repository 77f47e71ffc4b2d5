// SPDX-License-Identifier: GPL-2.0
/*
 * An error is a table of methods and a pointer. Its text comes from calling Error(), which no probe
 * can do. But the address of that method tells which type the pointer leads to.
 */
#include "util/value/show/go-error.h"

#include "util/base/string.h"
#include "util/dwarf/die.h"

enum error_form {
	ERROR_UNKNOWN,
	ERROR_MESSAGE, /* its first member is the text */
	ERROR_CODE,
	ERROR_STRUCT, /* takes many data, so it is shown only where it is the whole argument */
};

struct error_walk {
	struct builder *builder;
	show_function show;
	struct value *whole;
	const struct expr *method; /* as a distance from the place */
	const struct expr *data;
	struct display *choice;
};

static enum error_form form_of(const char *name)
{
	if (streq(name, "errors.errorString") || streq(name, "fmt.wrapError") ||
	    streq(name, "fmt.wrapErrors"))
		return ERROR_MESSAGE;
	if (streq(name, "syscall.Errno"))
		return ERROR_CODE;
	return streq(name, "io/fs.PathError") || streq(name, "os.SyscallError") ||
			       starts_with(name, "main.") ?
		       ERROR_STRUCT :
		       ERROR_UNKNOWN;
}

static const struct symbol *find_method(struct builder *builder, const char *type)
{
	const char *dot = strrchr(type, '.');

	return symbols__named(builder->target->symbols,
			      arena__printf(builder->pool->arena, "%.*s.(*%s).Error",
					    (int)(dot - type), type, dot + 1));
}

static struct display *show_held(struct error_walk *walk, Dwarf_Die *die, enum error_form form)
{
	struct builder *builder = walk->builder;
	struct display *display, *tuple;
	struct members members = {};
	struct value held;

	value__of_memory(&held, walk->whole->frame, walk->whole->name, &(struct type){ *die, *die },
			 walk->data);
	if (form == ERROR_MESSAGE && !error__ignore(value__members(&held, &members)) &&
	    members.count && !error__ignore(value__enter(&held, &members.items[0])))
		return walk->show(builder, object_of(held));
	display = walk->show(builder, object_of(held));
	if (display->kind != DISPLAY_RECORD) {
		tuple = builder__node(builder, (struct display){ DISPLAY_TUPLE });
		builder__add_part(builder, tuple, display);
		display = tuple;
	}
	display->label = dwarf_diename(die);
	return display;
}

static void add_type(struct error_walk *walk, Dwarf_Die *die)
{
	struct builder *builder = walk->builder;
	const char *name = dwarf_diename(die);
	enum error_form form = name ? form_of(name) : ERROR_UNKNOWN;
	const struct symbol *method;
	const struct expr *before;
	struct display *part;
	u64 distance;

	if (!form || (form == ERROR_STRUCT && (builder->depth || !builder__has_room(builder))))
		return;
	method = find_method(builder, name);
	if (!method)
		return;
	distance = site__address(method->site).value - walk->whole->frame->pc.value;
	before = builder__assume(
		builder, expr__with_constant(builder->pool, EXPR_EQUAL, walk->method, distance));
	part = show_held(walk, die, form);
	part->selector = distance;
	builder__add_part(builder, walk->choice, part);
	builder->condition = before;
}

static struct display *show_unknown(struct error_walk *walk, const struct expr *method)
{
	struct builder *builder = walk->builder;
	struct display *record =
		builder__node(builder, (struct display){ DISPLAY_RECORD, .is_default = true });
	struct display node = { DISPLAY_NUMBER, .style = STYLE_FUNCTION, .bits = 64 };

	builder__add_part(builder, record, builder__number(builder, method, node));
	node.style = STYLE_POINTER;
	builder__add_part(builder, record, builder__number(builder, walk->data, node));
	record->parts.items[0]->name = "method";
	record->parts.items[1]->name = "data";
	builder->needs_mappings = true;
	return record;
}

/* Go describes all its types in one unit. */
static void add_types(struct error_walk *walk, const struct expr *table)
{
	struct builder *builder = walk->builder;
	struct expr_pool *pool = builder->pool;
	u64 word = pool->arch->pointer_size;
	/* Two pointers and a hash that is padded to 8 bytes come before the methods. */
	const struct expr *method =
		expr__load(pool, expr__add(pool, table, word == 8 ? 24 : 16), word);
	Dwarf_Die unit;

	walk->method =
		expr__binary(pool, EXPR_SUBTRACT, method,
			     expr__address(pool, EXPR_IMAGE, walk->whole->frame->pc.value), false);
	walk->choice = builder__number(builder, walk->method,
				       (struct display){ DISPLAY_CHOICE, .bits = word * 8 });
	builder__add_part(builder, walk->choice, show_unknown(walk, method));
	if (!dwarf_diecu(&walk->whole->type.die, &unit, NULL, NULL))
		return;
	die_for_each_child(child, &unit) {
		if (dwarf_tag(&child) == DW_TAG_structure_type ||
		    dwarf_tag(&child) == DW_TAG_base_type)
			add_type(walk, &child);
	}
}

struct display *show_go_error(struct builder *builder, struct value value, show_function show)
{
	struct error_walk walk = { builder, show, &value };
	struct value table = value, data = value;
	const struct expr *before;
	struct display *choice;

	if (!die__has_name(&value.type.declared, "error") ||
	    language_of(&value.type.die) != DW_LANG_Go ||
	    error__ignore(value__member(&table, "tab", false)) ||
	    error__ignore(value__member(&data, "data", false)))
		return NULL;
	choice = builder__number(builder, value__read(&table),
				 (struct display){ DISPLAY_CHOICE, .bits = 64 });
	if (choice->kind == DISPLAY_ABSENT)
		return choice;
	builder__add_part(
		builder, choice,
		builder__node(builder, (struct display){ DISPLAY_NOTHING, .label = "nil" }));
	walk.data = value__read(&data);
	before = builder__assume(builder, value__read(&table));
	add_types(&walk, value__read(&table));
	builder->condition = before;
	walk.choice->is_default = true;
	builder__add_part(builder, choice, walk.choice);
	return choice;
}
