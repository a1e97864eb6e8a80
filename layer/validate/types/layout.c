/* Members are paired by name where the two structs are clearly meant to be the same. Otherwise each of the kernel's
 * numbers is compared with the host's at the same offset. Unions, bytes, pointers and padding match anything. */
#include "validate/types/layout.h"

#include "base/ascii.h"
#include "base/macros.h"
#include "base/sizes.h"
#include "objects/type_names.h"

#include <string.h>

enum { MOST_STEPS = 4096, MOST_DEPTH = 16 };

struct comparison {
    struct text *words;
    unsigned steps, depth;
    const char *path[MOST_DEPTH]; /* of the kernel's member */
};

static bool is_filler(const char *name)
{
    static const char *const marks[] = {"pad", "unused", "reserved", "dummy", "align", "spare", "filler"};
    for (size_t i = 0; name && i < LENGTH(marks); i++) {
        if (find_ignoring_case(name, marks[i]))
            return true;
    }
    return name && name[0] == '_';
}

static const struct member *member_named(const struct host_type *host, const char *name)
{
    for (size_t i = 0; i < host->member_count; i++) {
        if (host->members[i].name && strcmp(host->members[i].name, name) == 0)
            return &host->members[i];
    }
    return NULL;
}

/* One has all the names of the other, and not many more. {x, y, w, h} may well be given for {x, y, z, w}. */
static bool have_same_names(const struct host_type *host, const struct type_facts *device)
{
    size_t on_host = 0, on_device = 0, shared = 0;
    for (size_t i = 0; i < host->member_count; i++)
        on_host += !is_filler(host->members[i].name);
    for (size_t i = 0; device->form == FORM_STRUCT && i < device->count; i++) {
        const char *name = device->members[i].name;
        on_device += !is_filler(name);
        shared += !is_filler(name) && member_named(host, name);
    }
    return shared == size_min(on_host, on_device) && 2 * shared > size_max(on_host, on_device);
}

/* The same numbers and vectors in the same order, under other names. */
static bool have_same_shape(const struct host_type *host, const struct type_facts *device)
{
    for (size_t i = 0; i < device->count && host->member_count == device->count; i++) {
        struct device_type taken = type_by_name(device->members[i].type->name);
        const struct host_type *given = host->members[i].type;
        if (!taken.lanes || !is_same_number(taken.number, given->number) ||
            (given->size != taken.size && given->size != (size_t)taken.lanes * taken.number.size))
            return false;
    }
    return host->member_count == device->count;
}

static void name_member(const struct comparison *comparison)
{
    text_printf(comparison->words, "member '");
    for (unsigned i = 0; i < comparison->depth; i++)
        text_printf(comparison->words, i && *comparison->path[i] ? ".%s" : "%s", comparison->path[i]);
    text_printf(comparison->words, "'");
}

static bool number_differs(struct comparison *comparison, struct part host, const struct type_facts *device,
                           bool is_paired)
{
    struct device_type taken = type_by_name(device->form == FORM_ENUM && device->size == 4 ? "int" : device->name);
    struct part leaf = host;
    const char *name = NULL;
    do {
        const struct member *member = member_at(leaf);
        name = member && member->name ? member->name : name;
    } while (!is_filler(name) && part_descend(&leaf));
    struct number_type given = leaf.type->number;
    if (!taken.lanes || is_filler(name) || leaf.type->kind != TYPE_NUMBER || is_same_number(given, taken.number))
        return false;
    bool is_exact = is_paired && taken.lanes == 1 && leaf.type == host.type;
    bool may_be_packed =
        given.class == taken.number.class ? given.class == NUMBER_INTEGER : given.size <= 2 || taken.number.size <= 2;
    if ((may_be_packed && !is_exact) || (given.size == 2 && taken.number.size == 2))
        return false;
    name_member(comparison);
    text_printf(comparison->words, " is %s in the kernel, but ", device->name);
    if (is_paired || !name)
        text_printf(comparison->words, "%s on the host", is_paired ? host.type->name : leaf.type->name);
    else
        text_printf(comparison->words, "the host has '%s' (%s) there", name, leaf.type->name);
    return true;
}

static bool part_differs(struct comparison *comparison, struct part host, const struct type_facts *device,
                         bool is_paired);

static bool member_differs(struct comparison *comparison, struct part host, const struct member *partner,
                           const struct member_facts *member)
{
    if (!partner)
        return part_differs(comparison, (struct part){host.type, host.offset + member->offset}, member->type, false);
    if (partner->offset == member->offset)
        return part_differs(comparison, (struct part){partner->type, 0}, member->type, true);
    name_member(comparison);
    text_printf(comparison->words, " is at byte %zu in the kernel, but at byte %zu on the host", member->offset,
                partner->offset);
    return true;
}

static bool members_differ(struct comparison *comparison, struct part host, const struct type_facts *device,
                           bool is_paired)
{
    is_paired &= host.type->kind == TYPE_STRUCT;
    bool by_name = is_paired && have_same_names(host.type, device);
    bool by_order = is_paired && !by_name && have_same_shape(host.type, device), differs = false;
    comparison->depth++;
    for (size_t i = 0; i < device->count && !differs; i++) {
        const struct member_facts *member = &device->members[i];
        const struct member *partner = by_name    ? member_named(host.type, member->name)
                                       : by_order ? &host.type->members[i]
                                                  : NULL;
        comparison->path[comparison->depth - 1] = member->name;
        differs = !is_filler(member->name) && member_differs(comparison, host, partner, member);
    }
    comparison->depth--;
    return differs;
}

static bool part_differs(struct comparison *comparison, struct part host, const struct type_facts *device,
                         bool is_paired)
{
    if (++comparison->steps > MOST_STEPS || comparison->depth == MOST_DEPTH || host.offset >= host.type->size)
        return false;
    switch (device->form) {
    case FORM_STRUCT:
        return members_differ(comparison, host, device, is_paired);
    case FORM_ARRAY:
        is_paired &= host.type->kind == TYPE_ARRAY && host.type->element->kind == TYPE_STRUCT;
        return part_differs(comparison, is_paired ? (struct part){host.type->element, 0} : host, device->members->type,
                            is_paired);
    case FORM_NUMBER:
    case FORM_ENUM:
        return number_differs(comparison, host, device, is_paired);
    default:
        return false;
    }
}

/* The host's struct may only be a container of the kernel's, as a std::array or a triangle of vertices is. */
static const struct host_type *unwrap(const struct host_type *host, const struct type_facts *device, bool *is_repeated)
{
    while (host->member_count && !host->members->offset && !have_same_names(host, device)) {
        const struct host_type *first = host->members->type, *inner = first;
        while (inner->kind == TYPE_ARRAY)
            inner = inner->element;
        if (inner->kind != TYPE_STRUCT || (host->member_count > 1 && first->size < device->size))
            break;
        *is_repeated = host->member_count == 1 && (*is_repeated || first->size > inner->size);
        host = inner;
    }
    return host;
}

/* One may stand for several of the other, unless they are meant to be the same. */
static bool strides_differ(const struct host_type *host, const struct type_facts *device)
{
    if (device->form == FORM_STRUCT)
        return host->size != device->size &&
               (have_same_names(host, device) || (host->size % device->size && device->size % host->size));
    struct device_type taken = type_by_name(device->name);
    return taken.lanes == 3 && is_same_number(taken.number, host->number) &&
           host->size == (size_t)taken.lanes * taken.number.size;
}

bool layouts_differ(const struct host_type *host, const struct type_facts *device, bool is_repeated, struct text *words)
{
    if (!host->size || !device->size || (device->form == FORM_STRUCT && host->kind != TYPE_STRUCT))
        return false;
    host = unwrap(host, device, &is_repeated);
    if (device->form == FORM_STRUCT &&
        part_differs(&(struct comparison){.words = words}, (struct part){host, 0}, device, true))
        return true;
    if (!is_repeated || !host->size || !strides_differ(host, device))
        return false;
    text_printf(words, "an element has %zu bytes in the kernel, but %zu on the host", device->size, host->size);
    return true;
}
