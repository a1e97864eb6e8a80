/* Checks each kind of pointer into host memory, against its variable or its heap block. */
#include "validate/host/memory.h"

#include "base/sizes.h"
#include "host/stack/peek.h"
#include "validate/api/pointer.h"
#include "validate/host/count.h"
#include "validate/host/report.h"
#include "validate/host/result_cache.h"

#include <string.h>

static const struct number_type unknown_number;

static uint64_t bits_at(uintptr_t address, size_t size)
{
    uint32_t narrow;
    uint64_t wide;
    if (size == sizeof narrow)
        return *(uint32_t *)memcpy(&narrow, as_pointer(address), sizeof narrow);
    return *(uint64_t *)memcpy(&wide, as_pointer(address), sizeof wide);
}

/* Read as floating point, the integers that programs commonly use are absurdly small, or not numbers at all. */
static bool looks_like_float(uintptr_t address, size_t size)
{
    unsigned fraction_bits = size == sizeof(uint32_t) ? 23 : 52;
    uint64_t sign = UINT64_C(1) << (size * 8 - 1), magnitude = bits_at(address, size) & ~sign;
    uint64_t infinity = (sign - 1) >> fraction_bits << fraction_bits;
    return magnitude >= UINT64_C(16) << fraction_bits && magnitude <= infinity &&
           magnitude >> fraction_bits != (infinity >> fraction_bits) - 1;
}

/* A program may keep the bits of a float in an integer, or the reverse. The value shows whether it does. */
static HOT_INLINE bool holds_bits_of_parameter(const struct pointer_use *use, const struct check_result *result)
{
    const struct host_type *given = result->part.type;
    size_t size = use->number.size;
    if (given->number.class == use->number.class || size > given->size || (size != 4 && size != 8))
        return false;
    if (bits_at(use->address, size) == 0)
        return given->is_unsigned;
    if (use->number.class == NUMBER_FLOAT)
        return looks_like_float(use->address, size);
    return size == given->size && !looks_like_float(use->address, size);
}

/* Returns whether the memory is a heap block that is fit for the use. */
static bool check_block(const struct checked_pointer *pointer, struct heap_block *block)
{
    if (!heap_find(pointer->use.address, false, block))
        return false;
    bool fit = !block->freed && pointer->use.size <= block->size - (pointer->use.address - block->start);
    if (!fit)
        report_heap_fault(pointer, block);
    return fit;
}

/* Others, such as an image format or a fill pattern, merely happen to be as wide as a size_t. */
static bool is_list_of_words(const char *name)
{
    static const char *const marks[] = {"work_", "origin", "region",  "lengths",
                                        "sizes", "_list",  "devices", "properties"};
    for (size_t i = 0; i < LENGTH(marks); i++) {
        if (strstr(name, marks[i]))
            return true;
    }
    return false;
}

static bool is_false_alarm(const struct checked_pointer *pointer, const struct check_result *result)
{
    if (result->fault == FAULT_TYPE)
        return holds_bits_of_parameter(&pointer->use, result);
    return result->fault == FAULT_ELEMENT_WIDTH && !is_list_of_words(pointer->name);
}

static void report_fault_or_check_block(const struct checked_pointer *pointer, const struct check_result *result)
{
    struct heap_block block;
    if (result->fault && !is_false_alarm(pointer, result))
        report_host_fault(pointer, result);
    else if (result->may_be_heap && pointer->use.purpose != PURPOSE_QUERY)
        check_block(pointer, &block);
}

/* Returns the struct that it points at, if that is known. */
static inline const struct host_type *check_pointer(const struct checked_pointer *pointer)
{
    if (!pointer->use.address || !pointer->use.size)
        return NULL;
    const struct check_result *result = check_pointer_use(pointer->call, &pointer->use);
    const struct host_type *record = result->fault ? NULL : result->record;
    if (result->fault || result->may_be_heap)
        report_fault_or_check_block(pointer, result);
    return record;
}

const struct host_type *host_record(struct call *call, const void *value, size_t size)
{
    return check_pointer_use(
               call, &(struct pointer_use){.address = (uintptr_t)value, .size = size, .purpose = PURPOSE_ARGUMENT})
        ->record;
}

const struct host_type *check_host_argument(struct call *call, const struct parameter *parameter,
                                            const struct device_type *type, const void *value, size_t size)
{
    struct number_type number = type->number.size <= size ? type->number : unknown_number;
    return check_pointer(&(struct checked_pointer){
        call, {(uintptr_t)value, size, PURPOSE_ARGUMENT, number, 0}, "arg_value", "reads", parameter, type, 0});
}

bool count_repeated_fault(struct call *call, struct cached_result *cached, const struct parameter *parameter)
{
    const struct check_result *result = &cached->result;
    if (result->fault == FAULT_TYPE && holds_bits_of_parameter(&cached->use, result))
        return !result->may_be_heap;
    if (UNLIKELY(!cached->repeats || !repeat_counter_is_for(cached->repeats, parameter->kernel, parameter->index + 1)))
        cached->repeats = counter_of_host_fault(call, result, parameter);
    if (cached->repeats)
        finding_repeat(call, cached->repeats);
    return cached->repeats;
}

void check_host_array(struct call *call, const char *name, const void *array, size_t count, size_t element_size)
{
    if (!array)
        return;
    enum pointer_purpose purpose = element_size == sizeof(size_t) ? PURPOSE_WORDS : PURPOSE_BYTES;
    struct pointer_use use = {
        .address = (uintptr_t)array, .size = size_multiply(count, element_size), .purpose = purpose};
    unsigned earlier_errors = call->error_count;
    check_pointer(&(struct checked_pointer){call, use, name, .verb = "needs", .count = count});
    /* The driver takes whatever lies behind the array for arguments. */
    if (call->error_count != earlier_errors)
        call_mark_invalid(call);
}

void check_host_query(struct call *call, const void *value, size_t size)
{
    struct pointer_use use = {.address = (uintptr_t)value, .size = size, .purpose = PURPOSE_BYTES};
    check_pointer(&(struct checked_pointer){call, use, "param_value", .verb = "may write"});
}

void check_host_query_filled(struct call *call, const void *value, size_t size, size_t stored)
{
    if (!stored || stored >= sizeof(cl_ulong) || size > sizeof(cl_ulong) || call->error_count)
        return;
    struct pointer_use use = {
        .address = (uintptr_t)value, .size = size, .purpose = PURPOSE_QUERY, .stored = (unsigned)stored};
    check_pointer(&(struct checked_pointer){call, use, "param_value", .verb = "writes"});
}

static bool has_terminator(uintptr_t address, uintptr_t start, size_t size)
{
    return memchr(as_pointer(address), '\0', size - (address - start)) != NULL;
}

void check_host_string(struct call *call, const char *name, const char *string)
{
    if (!string)
        return;
    uintptr_t address = (uintptr_t)string;
    struct checked_pointer pointer = {
        call, {.address = address, .size = 1, .purpose = PURPOSE_BYTES}, name, .verb = "reads"};
    const struct check_result *result = check_pointer_use(call, &pointer.use);
    const struct host_object *object = &result->object;
    struct heap_block block;
    if (result->fault)
        report_host_fault(&pointer, result);
    else if (object->variable &&
             !has_terminator(address, object->start, size_max(object->size, object->variable->linker_array_size)))
        report_unterminated(&pointer, object, NULL);
    else if (result->may_be_heap && check_block(&pointer, &block) && !has_terminator(address, block.start, block.size))
        report_unterminated(&pointer, NULL, &block);
}

static const struct content no_content;

static const struct host_type *record_behind_pointer(const struct stack *stack, const struct pointer_use *use)
{
    struct host_object objects[MAX_OBJECTS];
    if (find_referents(stack, use->address, objects) != 1 || objects->start != use->address)
        return NULL;
    const struct host_type *type = objects->variable->type;
    return type->kind == TYPE_STRUCT && use->size % type->size == 0 ? type : NULL;
}

static struct content check_heap_transfer(const struct checked_pointer *pointer, const struct host_transfer *transfer,
                                          bool may_have_pointee)
{
    struct heap_block block;
    const struct stack *stack = may_have_pointee ? stack_capture(host_thread(), &pointer->call->caller) : NULL;
    const struct host_type *pointee = stack ? find_pointee(stack, pointer->use.address) : NULL;
    struct host_vector vector;
    if (stack && find_vector(stack, pointer->use.address, &vector)) {
        if (size_add(pointer->use.address - vector.start, pointer->use.size) > vector.size) {
            report_vector_overflow(pointer, &vector);
            return no_content;
        }
        pointee = pointee ? pointee : vector.element;
    }
    bool has_block = check_block(pointer, &block);
    /* The second part of a block is seldom reached through a pointer of its own, so any usual element size will do. */
    size_t offset = has_block ? pointer->use.address - block.start : 0;
    if (offset && block.size % offset == 0)
        check_count_for_bytes(pointer->call, transfer,
                              &(struct host_array){NULL, block.start, block.size, block.size / offset});
    else if (has_block && pointee)
        check_count_for_bytes(pointer->call, transfer,
                              &(struct host_array){NULL, block.start, block.size,
                                                   pointee->item_size ? pointee->item_size : pointee->size});
    return (struct content){.number = pointee ? pointee->number : unknown_number,
                            .record = stack ? record_behind_pointer(stack, &pointer->use) : NULL};
}

static struct content check_transfer(struct call *call, const struct host_transfer *transfer)
{
    if (!transfer->pointer || !transfer->size)
        return no_content;
    uintptr_t address = (uintptr_t)transfer->pointer;
    struct pointer_use use = {.address = address, .size = transfer->size, .purpose = PURPOSE_TRANSFER};
    struct checked_pointer pointer = {call, use, transfer->name, .verb = transfer->written ? "writes" : "reads"};
    const struct check_result *result = check_pointer_use(call, &use);
    if (result->may_be_heap)
        return check_heap_transfer(&pointer, transfer, result->may_have_pointee);
    if (result->fault)
        report_host_fault(&pointer, result);
    const struct host_type *numbers = result->fault ? NULL : result->part.type;
    const struct host_type *record = result->fault ? NULL : result->record;
    if (!numbers)
        return (struct content){.record = record};

    if (numbers->item_size) {
        size_t size = numbers->size ? numbers->size : result->object.size;
        check_count_for_bytes(
            call, transfer,
            &(struct host_array){result->object.variable, address - result->part.offset, size, numbers->item_size});
    }
    size_t width = numbers->number.size;
    bool is_storage = numbers->is_unsigned && !transfer->written && width >= 4 && width <= 8 &&
                      width <= transfer->size && looks_like_float(address, width);
    return (struct content){.number = is_storage ? unknown_number : numbers->number, .record = record};
}

/* Data that starts with this many zeros is taken to have no others. */
enum { MOST_ZEROS = 1 << 20 };

static bool may_be_zeros(const char *bytes, size_t size)
{
    enum { STEP = 256 };
    static const char zeros[STEP];
    for (size_t done = 0; done < size_min(size, MOST_ZEROS); done += STEP) {
        size_t count = size_min(size - done, STEP);
        if (!is_readable(bytes + done, count))
            break;
        if (memcmp(bytes + done, zeros, count) != 0)
            return false;
    }
    return true;
}

struct content check_host_transfer(struct call *call, const struct host_transfer *transfer)
{
    struct content content = check_transfer(call, transfer);
    content.is_repeated = content.record && transfer->size > content.record->size;
    return content_has_type(content) && !transfer->written &&
                   (call->error_count || may_be_zeros(transfer->pointer, transfer->size))
               ? no_content
               : content;
}

struct content content_of_pattern(struct call *call, const void *pattern, size_t size)
{
    struct number_type number =
        check_host_transfer(call, &(struct host_transfer){.name = "pattern", .pointer = pattern, .size = size}).number;
    /* An integer that is not small, such as 0xdeadbeef, is there for its bits. */
    bool is_bits = number.class == NUMBER_INTEGER &&
                   (size != sizeof(int32_t) || number.size != size || bits_at((uintptr_t)pattern, size) > UINT16_MAX);
    return is_bits ? no_content : (struct content){.number = number, .is_pattern = true};
}
