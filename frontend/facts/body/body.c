/* Starts the walk through a kernel, and packs the terms and accesses that come of it into one block. */
#include "facts/body/body.h"

#include "facts/body/walk.h"
#include "parse/location.h"

#include <string.h>

/* A step is one cursor. However much the kernels before it have taken, a small kernel gets enough. */
enum { MOST_STEPS = 200 * 1000, FEWEST_STEPS = 5000 };

static bool is_memory_object(CXType type)
{
    return type.kind == CXType_Pipe || (type.kind >= CXType_OCLImage1dRO && type.kind <= CXType_OCLImage3dRW);
}

static struct value add_parameter(struct walk *walk, CXCursor parameter, uint32_t index)
{
    CXType type = type_of(parameter);
    struct integer_type integers;
    bool has_memory = is_pointer_type(type) || is_memory_object(type);
    size_t element_size = is_pointer_type(type) ? size_of(pointee_of(type)) : 0;
    APPEND(walk->objects, (struct walked_object){parameter, 0, has_memory && !element_size ? 1 : element_size, 0});
    if (has_memory)
        return (struct value){.kind = VALUE_POINTER, .target = index};
    if (integer_type_of(type, &integers) && integers.bits > 1)
        return integer(term_leaf(&walk->terms, TERM_ARGUMENT, integers, index, 0));
    return has_parts(type) ? (struct value){.kind = VALUE_ARGUMENT, .target = index}
                           : convert(walk, UNKNOWN_VALUE, type);
}

static void walk_kernel(struct walk *walk, CXCursor kernel)
{
    uint32_t count = walk->body.parameter_count = (uint32_t)clang_Cursor_getNumArguments(kernel);
    struct value *arguments = NEW(struct value, count + 1);
    for (uint32_t i = 0; i < count; i++)
        arguments[i] = add_parameter(walk, clang_Cursor_getArgument(kernel, i), i);
    walk->state.reached = TERM_TRUE;
    run_function(walk, kernel, arguments);
    free(arguments);
    if (walk->asks_for_dimensions) {
        walk->body.known_dimensions = ALL_DIMENSIONS;
        walk->body.indexed_dimensions = 0;
    }
}

/* Only the terms that accesses use are kept. `numbers` gets the new id of each. */
static void pack_terms(struct walk *walk, term_id *numbers, struct text *out)
{
    const struct term *terms = walk->terms.all.items;
    size_t count = walk->terms.all.count;
    bool *is_used = NEW(bool, count);
    is_used[TERM_FALSE] = is_used[TERM_TRUE] = true;
    for (size_t i = 0; i < walk->accesses.count; i++)
        is_used[walk->accesses.items[i].access.offset] = is_used[walk->accesses.items[i].access.condition] = true;
    for (size_t i = count; i-- > 0;) {
        for (int j = 0; is_used[i] && j < 3; j++)
            is_used[terms[i].operands[j]] = true;
    }
    for (int pass = 0; pass < 2; pass++) {
        for (size_t i = 0; i < count; i++) {
            struct term term = terms[i];
            if (!is_used[i] || pass == (i < FIRST_INPUT || term_is_input(&term)))
                continue;
            for (int j = 0; j < 3; j++)
                term.operands[j] = numbers[term.operands[j]];
            numbers[i] = walk->body.term_count++;
            text_append(out, (const char *)&term, sizeof term);
        }
    }
    free(is_used);
}

static uint32_t add_string(struct text *strings, const char *string)
{
    size_t size = strlen(string) + 1;
    const char *found = strings->length ? memmem(strings->bytes, strings->length, string, size) : NULL;
    if (found)
        return (uint32_t)(found - strings->bytes);
    text_append(strings, string, size);
    return (uint32_t)(strings->length - size);
}

static void pack_accesses(struct walk *walk, const term_id *numbers, struct text *out, struct text *strings)
{
    for (size_t i = 0; i < walk->accesses.count; i++) {
        struct body_access access = walk->accesses.items[i].access;
        struct source_location location = locate(walk->unit, walk->accesses.items[i].cursor);
        access.offset = numbers[access.offset];
        access.condition = numbers[access.condition];
        access.file = add_string(strings, location.file);
        access.line_text = add_string(strings, location.line_text);
        access.text = add_string(strings, location.text);
        access.line = location.line;
        access.column = location.column;
        access.length = location.length;
        walk->objects.items[access.object].use |=
            access.pixels | (access.is_write ? OBJECT_IS_WRITTEN : OBJECT_IS_READ);
        text_append(out, (const char *)&access, sizeof access);
    }
}

static void write_block(struct text *out, struct walk *walk)
{
    struct text block = {0}, strings = {0};
    term_id *numbers = NEW(term_id, walk->terms.all.count);
    add_string(&strings, "");
    text_append(&block, (const char *)&walk->body, sizeof walk->body);
    pack_terms(walk, numbers, &block);
    pack_accesses(walk, numbers, &block, &strings);
    for (size_t i = 0; i < walk->objects.count; i++) {
        const struct walked_object *walked = &walk->objects.items[i];
        struct body_object object = {add_string(&strings, name_of(walked->declaration)), (uint32_t)walked->size,
                                     (uint32_t)walked->element_size ? (uint32_t)walked->element_size : 1, walked->use};
        text_append(&block, (const char *)&object, sizeof object);
    }
    text_append(&block, strings.bytes, strings.length);
    walk->body.access_count = (uint32_t)walk->accesses.count;
    walk->body.object_count = (uint32_t)walk->objects.count;
    walk->body.string_size = (uint32_t)strings.length;
    if (block.truncated || strings.truncated)
        exit_for_lack_of_memory();
    if (walk->body.term_count <= MAX_TERMS) {
        size_t record = wire_open(out, "body");
        wire_put_bytes(out, memcpy(block.bytes, &walk->body, sizeof walk->body), block.length);
        wire_close(out, record);
    }
    free(numbers);
    text_free(&block);
    text_free(&strings);
}

void write_body(struct text *out, const struct unit *unit, CXCursor kernel, int64_t *steps_left)
{
    int64_t steps = *steps_left > MOST_STEPS ? MOST_STEPS : *steps_left > FEWEST_STEPS ? *steps_left : FEWEST_STEPS;
    struct walk walk = {.unit = unit, .steps_left = steps};
    /* The walk knows neither C++ nor the wrapping of narrow pointers. */
    if (!unit->version || unit->request->address_bits != 64)
        return;
    terms_open(&walk.terms);
    walk_kernel(&walk, kernel);
    *steps_left -= steps - walk.steps_left;
    if (!walk.has_given_up)
        write_block(out, &walk);

    for (size_t i = 0; i < walk.jumps.count; i++)
        free(walk.jumps.items[i].state.values.items);
    free(walk.jumps.items);
    free(walk.state.values.items);
    free(walk.variables.items);
    free(walk.accesses.items);
    free(walk.objects.items);
    terms_close(&walk.terms);
}
