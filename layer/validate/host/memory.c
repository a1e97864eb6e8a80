#include "validate/host/memory.h"

#include "base/sizes.h"
#include "host/stack/peek.h"
#include "validate/host/count.h"
#include "validate/host/report.h"
#include "validate/host/verdict_cache.h"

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

/* A variable may be mere storage for the bits of another type, and then its value gives that away. */
static HOT_INLINE bool holds_bits_of_parameter(const struct question *question, const struct verdict *verdict)
{
    const struct host_type *given = verdict->part.type;
    size_t size = question->number.size;
    if (given->number.class == question->number.class || size > given->size || (size != 4 && size != 8))
        return false;
    if (bits_at(question->address, size) == 0)
        return given->is_unsigned;
    if (question->number.class == NUMBER_FLOAT)
        return looks_like_float(question->address, size);
    return size == given->size && !looks_like_float(question->address, size);
}

/* Returns whether the memory is a heap block that is fit for the access. */
static bool check_block(const struct host_access *access, struct heap_block *block)
{
    if (!heap_find(access->question.address, false, block))
        return false;
    bool fit = !block->freed && access->question.size <= block->size - (access->question.address - block->start);
    if (!fit)
        report_heap_fault(access, block);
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

static bool is_excused(const struct host_access *access, const struct verdict *verdict)
{
    if (verdict->fault == FAULT_TYPE)
        return holds_bits_of_parameter(&access->question, verdict);
    return verdict->fault == FAULT_ELEMENT_WIDTH && !is_list_of_words(access->name);
}

static void follow_up(const struct host_access *access, const struct verdict *verdict)
{
    struct heap_block block;
    if (verdict->fault && !is_excused(access, verdict))
        report_host_fault(access, verdict);
    else if (verdict->may_be_heap && access->question.use != USE_QUERY)
        check_block(access, &block);
}

static inline void check_access(const struct host_access *access)
{
    if (!access->question.address || !access->question.size)
        return;
    const struct verdict *verdict = verdict_on(access->call, &access->question);
    if (verdict->fault || verdict->may_be_heap)
        follow_up(access, verdict);
}

void check_host_argument(struct call *call, const struct parameter *parameter, const struct device_type *type,
                         const void *value, size_t size)
{
    struct number_type number = type->number.size <= size ? type->number : unknown_number;
    check_access(&(struct host_access){
        call, {(uintptr_t)value, size, USE_ARGUMENT, number, 0}, "arg_value", "reads", parameter, type, 0});
}

bool count_repeated_fault(struct call *call, struct cached_verdict *cached, const char *kernel)
{
    const struct verdict *verdict = &cached->verdict;
    if (verdict->fault == FAULT_TYPE && holds_bits_of_parameter(&cached->question, verdict))
        return !verdict->may_be_heap;
    if (UNLIKELY(!cached->repeats || !tally_is_for(cached->repeats, kernel)))
        cached->repeats = tally_of_host_fault(call, verdict, kernel);
    if (cached->repeats)
        finding_repeat(call, cached->repeats);
    return cached->repeats;
}

void check_host_array(struct call *call, const char *name, const void *array, size_t count, size_t element_size)
{
    if (!array)
        return;
    enum host_use use = element_size == sizeof(size_t) ? USE_WORDS : USE_BYTES;
    struct question question = {.address = (uintptr_t)array, .size = size_multiply(count, element_size), .use = use};
    unsigned earlier_errors = call->error_count;
    check_access(&(struct host_access){call, question, name, .verb = "needs", .count = count});
    /* The driver takes whatever lies behind the array for arguments. */
    if (call->error_count != earlier_errors)
        call_mark_invalid(call);
}

void check_host_query(struct call *call, const void *value, size_t size)
{
    struct question question = {.address = (uintptr_t)value, .size = size, .use = USE_BYTES};
    check_access(&(struct host_access){call, question, "param_value", .verb = "may write"});
}

void check_host_query_filled(struct call *call, const void *value, size_t size, size_t stored)
{
    if (!stored || stored >= sizeof(cl_ulong) || size > sizeof(cl_ulong) || call->error_count)
        return;
    struct question question = {
        .address = (uintptr_t)value, .size = size, .use = USE_QUERY, .stored = (unsigned)stored};
    check_access(&(struct host_access){call, question, "param_value", .verb = "writes"});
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
    struct host_access access = {call, {.address = address, .size = 1, .use = USE_BYTES}, name, .verb = "reads"};
    const struct verdict *verdict = verdict_on(call, &access.question);
    const struct host_object *object = &verdict->object;
    struct heap_block block;
    if (verdict->fault)
        report_host_fault(&access, verdict);
    else if (object->variable && !has_terminator(address, object->start, object->size))
        report_unterminated(&access, object, NULL);
    else if (verdict->may_be_heap && check_block(&access, &block) && !has_terminator(address, block.start, block.size))
        report_unterminated(&access, NULL, &block);
}

static struct number_type check_heap_transfer(const struct host_access *access, const struct host_transfer *transfer,
                                              bool may_have_pointee)
{
    struct heap_block block;
    bool has_block = check_block(access, &block);
    const struct stack *stack = may_have_pointee ? stack_capture(host_thread(), &access->call->caller) : NULL;
    const struct host_type *pointee = stack ? find_pointee(stack, access->question.address) : NULL;
    /* The second part of a block is seldom reached through a pointer of its own, so any usual element size will do. */
    size_t offset = has_block ? access->question.address - block.start : 0;
    if (offset && block.size % offset == 0)
        check_count_for_bytes(access->call, transfer,
                              &(struct host_array){NULL, block.start, block.size, block.size / offset});
    else if (has_block && pointee)
        check_count_for_bytes(access->call, transfer,
                              &(struct host_array){NULL, block.start, block.size,
                                                   pointee->item_size ? pointee->item_size : pointee->size});
    return pointee ? pointee->number : unknown_number;
}

struct number_type check_host_transfer(struct call *call, const struct host_transfer *transfer)
{
    if (!transfer->pointer || !transfer->size)
        return unknown_number;
    uintptr_t address = (uintptr_t)transfer->pointer;
    struct question question = {.address = address, .size = transfer->size, .use = USE_TRANSFER};
    struct host_access access = {call, question, transfer->name, .verb = transfer->written ? "writes" : "reads"};
    const struct verdict *verdict = verdict_on(call, &question);
    if (verdict->may_be_heap)
        return check_heap_transfer(&access, transfer, verdict->may_have_pointee);
    if (verdict->fault)
        report_host_fault(&access, verdict);
    const struct host_type *numbers = verdict->fault ? NULL : verdict->part.type;
    if (!numbers)
        return unknown_number;

    if (numbers->item_size) {
        size_t size = numbers->size ? numbers->size : verdict->object.size;
        check_count_for_bytes(
            call, transfer,
            &(struct host_array){verdict->object.variable, address - verdict->part.offset, size, numbers->item_size});
    }
    size_t width = numbers->number.size;
    bool is_storage = numbers->is_unsigned && !transfer->written && width >= 4 && width <= 8 &&
                      width <= transfer->size && looks_like_float(address, width);
    return is_storage ? unknown_number : numbers->number;
}
