/* Finds the element or member at an offset in a host type. */
#include "host/variables/type.h"

const struct host_type unknown_type = {.kind = TYPE_OPAQUE, .name = "?"};

const struct member *member_at(struct part part)
{
    for (size_t i = 0; i < part.type->member_count; i++) {
        const struct member *member = &part.type->members[i];
        if (part.offset >= member->offset && part.offset - member->offset < member->type->size)
            return member;
    }
    return NULL;
}

bool part_descend(struct part *part)
{
    if (part->type->kind == TYPE_ARRAY) {
        *part = (struct part){part->type->element, part->offset % part->type->element->size};
        return true;
    }
    const struct member *member = member_at(*part);
    if (member)
        *part = (struct part){member->type, part->offset - member->offset};
    return member != NULL;
}

struct part innermost_part(struct part part)
{
    while (part_descend(&part))
        continue;
    return part;
}

void describe_path(struct text *text, struct part part, const struct host_type *target)
{
    while (part.type != target) {
        const struct member *member = member_at(part);
        if (part.type->kind == TYPE_ARRAY)
            text_printf(text, "[%zu]", part.offset / part.type->element->size);
        else if (member && member->name)
            text_printf(text, ".%s", member->name);
        if (!part_descend(&part))
            break;
    }
}
