/* Reads the vectors that the calling statements name. */
#include "host/variables/vector.h"

#include "base/sizes.h"
#include "host/variables/layout.h"

enum { MAX_HELPER_FRAMES = 8 };

/* Both libstdc++ and libc++ keep these three pointers, in this order. */
struct vector_pointers {
    uintptr_t start, end, storage_end;
};

static bool read_vector(const struct stack *stack, const struct frame *frame, const struct vector_variable *variable,
                        struct vector_pointers *pointers)
{
    uintptr_t address =
        variable->is_behind_pointer ? value_at(frame, variable->place) : address_of(frame, variable->place);
    if (!address || (address += variable->offset) % sizeof(uintptr_t))
        return false;
    const struct frame *owner = frame_holding(stack, address);
    if (!owner || size_add(address, sizeof *pointers) > owner->cfa || stack->direct_load_count < stack->load_count)
        return peek(pointers, as_pointer(address), sizeof *pointers);
    *pointers = (struct vector_pointers){word_at(address), word_at(address + sizeof(uintptr_t)),
                                         word_at(address + 2 * sizeof(uintptr_t))};
    return true;
}

static bool find_in_frame(const struct stack *stack, const struct frame *frame, uintptr_t address,
                          struct host_vector *vector)
{
    const struct frame_layout *layout = layout_at(frame->point);
    for (size_t i = 0; i < layout->vector_count; i++) {
        const struct vector_variable *variable = &layout->vectors[i];
        struct vector_pointers at;
        if (read_vector(stack, frame, variable, &at) && at.start && at.start <= at.end && at.end <= at.storage_end &&
            address >= at.start && address < at.storage_end) {
            *vector = (struct host_vector){&variable->variable,
                                           innermost_part((struct part){variable->variable.type, 0}).type->element,
                                           at.start, at.end - at.start, at.storage_end - at.start};
            return true;
        }
    }
    return false;
}

/* A helper may have added an offset to the pointer that it was given. */
static bool may_pass_on(const struct frame *frame, uintptr_t address)
{
    const struct frame_layout *layout = layout_at(frame->point);
    for (size_t i = 0; i < layout->pointer_count && !layout->is_in_standard_library; i++) {
        uintptr_t value = value_at(frame, layout->pointers[i].place);
        if (value && value <= address)
            return true;
    }
    return false;
}

bool find_vector(const struct stack *stack, uintptr_t address, struct host_vector *vector)
{
    for (size_t i = 0; i < size_min(stack->depth, MAX_HELPER_FRAMES); i++) {
        if (find_in_frame(stack, &stack->frames[i], address, vector))
            return true;
        if (!may_pass_on(&stack->frames[i], address))
            break;
    }
    return false;
}
