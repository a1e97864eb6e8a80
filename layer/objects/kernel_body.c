/* Checks the description of a kernel's body, which comes from a cache on disk. */
#include "objects/kernel_body.h"

static bool has_valid_index(const struct kernel_body *body, const struct term *term)
{
    switch (term->kind) {
    case TERM_ARGUMENT:
    case TERM_IS_NULL:
        return term->index < body->parameter_count && term->value >= 0;
    case TERM_WORK_ITEM:
        return term->index < 3;
    case TERM_COUNTER:
    case TERM_ITERATIONS:
        return term->index < MAX_LOOP_DEPTH;
    case TERM_OPERATION:
        return term->index < OPERATION_COUNT;
    default:
        return term->kind < TERM_KIND_COUNT;
    }
}

static bool is_valid_term(const struct kernel_body *body, uint32_t id)
{
    const struct term *terms = body_terms(body), *term = &terms[id];
    for (int i = 0; i < 3 && term->kind >= TERM_ITERATIONS; i++) {
        if (term->operands[i] >= id || terms[term->operands[i]].depth >= term->depth)
            return false;
    }
    if (term_is_input(term) && (id < FIRST_INPUT || (id > FIRST_INPUT && !term_is_input(term - 1))))
        return false;
    return has_valid_index(body, term) && term->depth <= MAX_TERM_DEPTH && term->variables >> VARIABLE_COUNT == 0 &&
           term->type.bits >= 1 && term->type.bits <= 64 && (term->type.bits <= 32 || term->type.bits == 64);
}

static bool is_valid_access(const struct kernel_body *body, const struct body_access *access)
{
    return access->object < body->object_count && access->size && access->file < body->string_size &&
           access->line_text < body->string_size && access->text < body->string_size &&
           access->offset < body->term_count && access->condition < body->term_count;
}

bool kernel_body_is_valid(const void *bytes, size_t size)
{
    const struct kernel_body *body = bytes;
    if (size < sizeof *body || body->term_count > MAX_TERMS || body->access_count > MAX_ACCESSES ||
        body->parameter_count > body->object_count || !body->string_size)
        return false;
    uint64_t expected = sizeof *body + body->term_count * sizeof(struct term) +
                        body->access_count * sizeof(struct body_access) +
                        (uint64_t)body->object_count * sizeof(struct body_object) + body->string_size;
    bool is_valid = size == expected && !*body_string(body, body->string_size - 1);
    for (uint32_t i = 0; is_valid && i < body->term_count; i++)
        is_valid = is_valid_term(body, i);
    for (uint32_t i = 0; is_valid && i < body->access_count; i++)
        is_valid = is_valid_access(body, &body_accesses(body)[i]);
    for (uint32_t i = 0; is_valid && i < body->object_count; i++)
        is_valid = body_objects(body)[i].name < body->string_size && body_objects(body)[i].element_size;
    return is_valid;
}

const char *object_use_name(unsigned use)
{
    static const char *const names[] = {"unused", "read", "written", "read and written"};
    return use & OBJECT_ESCAPES ? "escapes" : names[use & (OBJECT_IS_READ | OBJECT_IS_WRITTEN)];
}
