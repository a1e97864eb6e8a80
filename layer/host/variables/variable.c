/* Finds the variables and pointers of the calling frames that match an address. */
#include "host/variables/variable.h"

#include "base/sizes.h"
#include "host/stack/peek.h"
#include "host/variables/layout.h"

enum { MAX_FORWARDING_FRAMES = 4 };

/* 0 if the register is not known. */
static uintptr_t base_address(const struct frame *frame, enum base base)
{
    return base == BASE_CFA ? frame->cfa : base == BASE_FP ? frame->fp : frame->sp;
}

uintptr_t address_of(const struct frame *frame, struct place place)
{
    if (place.base == BASE_MODULE)
        return frame->point->module->bias + (uintptr_t)place.offset;
    uintptr_t base = base_address(frame, place.base);
    return base ? base + (uintptr_t)place.offset : 0;
}

uintptr_t value_at(const struct frame *frame, struct place place)
{
    uintptr_t address = address_of(frame, place);
    bool in_frame = address >= frame->sp && address < frame->cfa;
    return in_frame || place.base == BASE_MODULE ? word_at(address) : 0;
}

static struct host_object object_in_slot(const struct frame *frame, const struct slot *slot)
{
    struct host_object object = {&slot->variable, address_of(frame, slot->place), slot->size, false};
    if (slot->bound_count)
        object.start = value_at(frame, slot->place);
    for (size_t i = 0; i < slot->bound_count; i++)
        object.size = size_multiply(object.size, value_at(frame, slot->last_indices[i]) + 1);
    if (slot->bound_count && (object.start < frame->sp || size_add(object.start, object.size) > frame->cfa))
        object.size = 0;
    return object;
}

/* Each place where a function was inlined has its variables again. Returns the new count, which may be one too many. */
static size_t add_object(struct host_object *objects, size_t count, struct host_object object)
{
    for (size_t i = 0; i < count; i++) {
        if (objects[i].start == object.start && objects[i].size == object.size &&
            objects[i].variable->name == object.variable->name && objects[i].variable->type == object.variable->type) {
            if (!objects[i].certain)
                objects[i] = object;
            return count;
        }
    }
    if (count < MAX_OBJECTS)
        objects[count] = object;
    return count + 1;
}

static size_t add_locals(const struct frame *frame, uintptr_t address, struct host_object *objects, size_t count)
{
    struct frame_layout *layout = layout_at(frame->point);
    for (enum base base = BASE_NONE; layout->slots && base < BASE_MODULE; base++) {
        intptr_t offset = base == BASE_NONE ? 0 : (intptr_t)(address - base_address(frame, base));
        FOR_EACH_RANGE_AT (range, &layout->slots->by_base[base], slot_key(offset)) {
            const struct slot *slot = &layout->slots->slots[range->number];
            if (count > MAX_OBJECTS)
                return count;
            if (!slot_may_be_in_use(layout, slot))
                continue;
            struct host_object object = object_in_slot(frame, slot);
            if (!object.start || address - object.start >= object.size)
                continue;
            object.certain = (!slot_may_be_shifted(slot) || address == object.start) && slot_is_in_use(layout, slot);
            count = add_object(objects, count, object);
        }
    }
    return count;
}

size_t find_locals(const struct stack *stack, uintptr_t address, struct host_object objects[MAX_OBJECTS])
{
    const struct frame *frame = frame_holding(stack, address);
    if (!frame)
        return 0;
    size_t count = add_locals(frame, address, objects, 0);
    /* A parameter that was passed on the stack lies in the caller's frame. */
    if (frame > stack->frames && frame[-1].point->module == frame->point->module)
        count = add_locals(frame - 1, address, objects, count);
    return count <= MAX_OBJECTS ? count : 0;
}

const struct host_type *find_pointee(const struct stack *stack, uintptr_t address)
{
    bool forwarded = true;
    for (size_t i = 0; forwarded && i < size_min(stack->depth, MAX_FORWARDING_FRAMES); i++) {
        const struct frame_layout *layout = layout_at(stack->frames[i].point);
        const struct host_type *pointee = NULL;
        forwarded = false;
        for (size_t j = 0; j < layout->pointer_count; j++) {
            const struct pointer_variable *pointer = &layout->pointers[j];
            if (value_at(&stack->frames[i], pointer->place) != address)
                continue;
            if (!pointer->pointee && pointer->is_parameter)
                forwarded = true;
            else if (!pointer->pointee || (pointee && !is_same_number(pointee->number, pointer->pointee->number)))
                return NULL;
            else
                pointee = pointer->pointee;
        }
        if (pointee)
            return pointee;
    }
    return NULL;
}

size_t find_referents(const struct stack *stack, uintptr_t address, struct host_object objects[MAX_OBJECTS])
{
    _Static_assert((int)MAX_POINTERS <= (int)MAX_OBJECTS, "there is room for every pointer of a frame");
    size_t count = 0;
    bool forwarded = true;
    for (size_t i = 0; forwarded && !count && i < size_min(stack->depth, MAX_FORWARDING_FRAMES); i++) {
        const struct frame_layout *layout = layout_at(stack->frames[i].point);
        forwarded = false;
        for (size_t j = 0; j < layout->pointer_count; j++) {
            const struct pointer_variable *pointer = &layout->pointers[j];
            const struct host_type *type = pointer->referent.type;
            uintptr_t start = value_at(&stack->frames[i], pointer->place);
            if (type && type->size > 1 && address - start < type->size)
                objects[count++] = (struct host_object){&pointer->referent, start, type->size, true};
            else
                forwarded |= pointer->is_parameter && start == address;
        }
    }
    return count;
}

bool may_have_pointee(const struct stack *stack)
{
    const struct frame_layout *layout = stack->depth ? layout_at(stack->frames[0].point) : NULL;
    return layout && (layout->pointer_count || layout->vector_count);
}

const struct variable *find_bound_argument(const struct stack *stack)
{
    const struct frame_layout *layout = stack->depth ? layout_at(stack->frames[0].point) : NULL;
    return layout && layout->bound_argument.type ? &layout->bound_argument : NULL;
}

const struct module *caller_without_debug_information(const struct stack *stack)
{
    return stack->depth && !layout_at(stack->frames[0].point)->described ? stack->frames[0].point->module : NULL;
}
