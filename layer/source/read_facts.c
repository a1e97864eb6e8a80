/* Reads what frontend/facts writes, and checks all that the layer will rely on. */
#include "source/read_facts.h"

#include "base/sizes.h"

#include <limits.h>
#include <string.h>

/* So that those who walk a type may recurse. */
enum { DEEPEST_TYPE = 256 };

struct type_table {
    struct type_facts *types;
    unsigned *depths;
    size_t count;
};

void *allocate_for_records(struct wire in, const char *name, struct arena *arena, size_t size)
{
    void *array = arena_allocate(arena, wire_count(in, name), size);
    if (!array)
        wire_fail(&in);
    return array;
}

struct source_location read_location(struct wire *in)
{
    struct wire record;
    wire_next(in, "at", &record);
    struct source_location location;
    location.file = wire_string(&record);
    location.line = (unsigned)wire_number(&record, INT_MAX);
    location.column = (unsigned)wire_number(&record, INT_MAX);
    location.length = (unsigned)wire_number(&record, INT_MAX);
    location.line_text = wire_string(&record);
    location.text = wire_string(&record);
    size_t length = strlen(location.line_text);
    if (!location.column)
        wire_fail(in);
    if (location.column > length)
        location.line_text = "";
    location.length = location.column > length ? 0 : (unsigned)size_min(location.length, length - location.column + 1);
    return location;
}

static void read_type(struct wire in, struct type_table *table, struct arena *arena)
{
    struct type_facts *type = &table->types[table->count];
    type->form = (enum type_form)wire_number(&in, FORM_UNION);
    type->name = wire_string(&in);
    type->size = wire_number(&in, PTRDIFF_MAX);
    type->alignment = wire_number(&in, UINT_MAX);
    struct member_facts *members = allocate_for_records(in, "member", arena, sizeof *members);
    type->members = members;
    unsigned depth = 0;
    for (struct wire record; wire_next(&in, "member", &record);) {
        struct member_facts *member = &members[type->count++];
        member->name = wire_string(&record);
        member->offset = wire_number(&record, type->size);
        size_t index = wire_index(&record, table->count);
        member->type = &table->types[index];
        depth = table->depths[index] < depth ? depth : table->depths[index] + 1;
        if (depth > DEEPEST_TYPE || (type->size && member->type->size > type->size - member->offset))
            wire_fail(&in);
    }
    if (type->form == FORM_ARRAY && type->count != 1)
        wire_fail(&in);
    else if (type->form == FORM_ARRAY)
        type->count = members->type->size ? type->size / members->type->size : 0;
    table->depths[table->count++] = depth;
}

static struct parameter_facts read_parameter(struct wire in, const struct type_table *table)
{
    struct parameter_facts parameter;
    parameter.name = wire_string(&in);
    parameter.type_name = wire_string(&in);
    parameter.kind = (enum parameter_kind)wire_number(&in, PARAMETER_QUEUE);
    parameter.access = (cl_uint)wire_number(&in, CL_KERNEL_ARG_ACCESS_NONE);
    parameter.qualifiers = wire_number(&in, UINT_MAX);
    parameter.type = &table->types[wire_index(&in, table->count)];
    parameter.option = wire_string(&in);
    return parameter;
}

/* It is copied, since the bytes of a message are not aligned. */
static const struct kernel_body *read_body(struct wire in, cl_uint parameter_count, struct arena *arena)
{
    size_t size;
    const char *bytes = wire_bytes(&in, &size);
    struct kernel_body *body = arena_allocate(arena, 1, size);
    if (body && kernel_body_is_valid(memcpy(body, bytes, size), size) && body->parameter_count == parameter_count)
        return body;
    wire_fail(&in);
    return NULL;
}

static struct kernel_facts read_kernel(struct wire in, const struct type_table *table, struct arena *arena)
{
    struct kernel_facts kernel = {.name = wire_string(&in)};
    kernel.location = read_location(&in);
    struct parameter_facts *parameters = allocate_for_records(in, "parameter", arena, sizeof *parameters);
    kernel.parameters = parameters;
    for (struct wire record; wire_next(&in, "parameter", &record);)
        parameters[kernel.parameter_count++] = read_parameter(record, table);
    struct wire body;
    if (wire_next(&in, "body", &body))
        kernel.body = read_body(body, kernel.parameter_count, arena);
    return kernel;
}

static struct source_diagnostic read_diagnostic(struct wire in)
{
    struct source_diagnostic diagnostic;
    diagnostic.is_error = wire_number(&in, true);
    diagnostic.flag = wire_string(&in);
    diagnostic.message = wire_string(&in);
    diagnostic.location = read_location(&in);
    return diagnostic;
}

static struct feature_use read_feature(struct wire in)
{
    struct feature_use use;
    use.description = wire_string(&in);
    use.extensions = wire_string(&in);
    use.is_tested = wire_number(&in, true);
    use.location = read_location(&in);
    return use;
}

struct unit_facts read_facts(struct wire in, struct arena *arena)
{
    struct type_table table = {.types = allocate_for_records(in, "type", arena, sizeof *table.types),
                               .depths = allocate_for_records(in, "type", arena, sizeof *table.depths)};
    struct kernel_facts *kernels = allocate_for_records(in, "kernel", arena, sizeof *kernels);
    struct source_diagnostic *diagnostics = allocate_for_records(in, "diagnostic", arena, sizeof *diagnostics);
    struct feature_use *features = allocate_for_records(in, "feature", arena, sizeof *features);
    struct unit_facts facts = {.kernels = kernels, .features = features, .diagnostics = diagnostics};
    struct wire record;
    while (table.types && table.depths && wire_next(&in, "type", &record))
        read_type(record, &table, arena);
    while (wire_next(&in, "kernel", &record))
        kernels[facts.kernel_count++] = read_kernel(record, &table, arena);
    while (wire_next(&in, "feature", &record))
        features[facts.feature_count++] = read_feature(record);
    while (wire_next(&in, "diagnostic", &record))
        diagnostics[facts.diagnostic_count++] = read_diagnostic(record);
    return facts;
}
