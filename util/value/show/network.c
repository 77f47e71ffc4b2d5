// SPDX-License-Identifier: GPL-2.0
/* The layouts are Linux's ABI, so they hold even where the debug info only declares the struct. */
#include "util/value/show/network.h"

#include <netinet/in.h>
#include <stddef.h>
#include <sys/un.h>

#include "util/dwarf/die.h"

static u32 ip_size(struct type *type)
{
	if (die__has_name(&type->die, "in6_addr"))
		return sizeof(struct in6_addr);
	return die__has_name(&type->die, "in_addr") ? sizeof(struct in_addr) : 0;
}

bool is_network_address(struct type *type)
{
	static const char *const names[] = {
		"sockaddr",	    "sockaddr_in",	"sockaddr_in6",
		"sockaddr_un",	    "sockaddr_storage", "__kernel_sockaddr_storage",
		"sockaddr_unsized",
	};

	if (type__class(type) != TYPE_RECORD || !is_written_in_c_or_cxx(&type->die))
		return false;
	for (size_t i = 0; i < ARRAY_SIZE(names); i++) {
		if (die__has_name(&type->die, names[i]))
			return true;
	}
	return ip_size(type);
}

bool is_socket_argument(struct type *type)
{
	return die__has_name(&type->declared, "__SOCKADDR_ARG") ||
	       die__has_name(&type->declared, "__CONST_SOCKADDR_ARG");
}

struct display *show_ip(struct builder *builder, const struct expr *address, u32 size)
{
	return builder__bytes(builder, address, NULL, size, (struct display){ DISPLAY_IP });
}

/* Each family reads only its own bytes: what follows them may be unmapped. */
static struct display *show_endpoint(struct builder *builder, const struct expr *address,
				     u32 offset, u32 size)
{
	struct display *whole = show_ip(builder, address, offset + size), *ip;
	struct display port = { DISPLAY_NUMBER, .style = STYLE_BIG_ENDIAN, .bits = 16 };

	if (whole->kind == DISPLAY_ABSENT)
		return whole;
	ip = builder__slice(builder, whole->datum, offset, size, *whole);
	builder__add_part(builder, ip,
			  builder__slice(builder, whole->datum,
					 offsetof(struct sockaddr_in, sin_port), 2, port));
	return ip;
}

static struct display *show_path(struct builder *builder, const struct expr *address, u32 skipped)
{
	u32 offset = offsetof(struct sockaddr_un, sun_path) + skipped;
	struct display *path = builder__string(builder, expr__add(builder->pool, address, offset));

	if (path->datum != NO_DATUM)
		builder->data.items[path->datum].limit = sizeof(struct sockaddr_un) - offset;
	path->label = skipped ? "@" : NULL;
	return path;
}

/* An abstract name starts with a NUL. */
static struct display *show_local_name(struct builder *builder, const struct expr *address)
{
	const struct expr *first = expr__load(
		builder->pool,
		expr__add(builder->pool, address, offsetof(struct sockaddr_un, sun_path)), 1);
	struct display *choice =
		builder__number(builder, first, (struct display){ DISPLAY_CHOICE, .bits = 8 });

	builder__add_part(builder, choice, show_path(builder, address, 1));
	builder__add_part(builder, choice, show_path(builder, address, 0));
	choice->parts.items[1]->is_default = true;
	return choice;
}

static struct display *show_family(struct builder *builder, const struct expr *address, int family)
{
	if (family == AF_UNIX)
		return show_local_name(builder, address);
	if (family == AF_INET)
		return show_endpoint(builder, address, offsetof(struct sockaddr_in, sin_addr),
				     sizeof(struct in_addr));
	return show_endpoint(builder, address, offsetof(struct sockaddr_in6, sin6_addr),
			     sizeof(struct in6_addr));
}

struct display *show_socket_address(struct builder *builder, const struct expr *address)
{
	static const int families[] = { AF_INET, AF_INET6, AF_UNIX };
	const struct expr *family = expr__load(builder->pool, address, sizeof(sa_family_t));
	struct display *choice =
		builder__number(builder, family, (struct display){ DISPLAY_CHOICE, .bits = 16 });
	struct display *other, *number;

	if (choice->kind == DISPLAY_ABSENT)
		return choice;
	for (size_t i = 0; i < ARRAY_SIZE(families); i++) {
		const struct expr *before =
			builder__assume(builder, expr__with_constant(builder->pool, EXPR_EQUAL,
								     family, families[i]));
		struct display *part = show_family(builder, address, families[i]);

		part->selector = families[i];
		builder__add_part(builder, choice, part);
		builder->condition = before;
	}
	number = builder__node(builder,
			       (struct display){ DISPLAY_NUMBER, .name = "sa_family", .bits = 16 });
	number->datum = choice->datum;
	other = builder__node(
		builder, (struct display){ DISPLAY_RECORD, .is_default = true, .is_cut = true });
	builder__add_part(builder, other, number);
	builder__add_part(builder, choice, other);
	return choice;
}

struct display *show_network_address(struct builder *builder, struct object *object)
{
	u32 size = ip_size(&object->value.type);
	const struct expr *address;

	if (size && object->block != NO_DATUM)
		return builder__slice(builder, object->block, object->offset, size,
				      (struct display){ DISPLAY_IP });
	if (size == sizeof(u32))
		return builder__read(builder, object,
				     (struct display){ DISPLAY_NUMBER, .style = STYLE_IPV4,
						       .bits = 32, .is_cast = true });
	address = value__address(&object->value);
	if (address->kind == EXPR_ABSENT)
		return NULL;
	return size ? show_ip(builder, address, size) : show_socket_address(builder, address);
}
