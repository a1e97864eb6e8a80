/* Finds the variables that a pointer may lead into, checks them, and caches the result. */
#include "validate/host/pointer_use.h"

#include "base/allocate.h"
#include "host/variables/described.h"
#include "report/report.h"
#include "validate/host/result_cache.h"

static const struct check_result no_result;

static bool has_same_numbers(struct part a, struct part b)
{
    return a.type && b.type && is_same_number(a.type->number, b.type->number);
}

/* One variable must certainly be there, and every other that can have the slot must be wrong as well. */
static struct check_result check_candidates(const struct pointer_use *use, const struct host_object *objects,
                                            size_t count)
{
    const struct host_object *certain = objects;
    while (certain < objects + count && !certain->certain)
        certain++;
    if (certain == objects + count)
        return no_result;

    struct check_result result = check_variable(use, certain);
    for (const struct host_object *candidate = objects; candidate < objects + count; candidate++) {
        struct check_result other = candidate == certain ? result : check_variable(use, candidate);
        if (other.fault || use->address - candidate->start + use->size > candidate->size)
            continue;
        if (result.fault || (use->purpose == PURPOSE_TRANSFER && !has_same_numbers(result.part, other.part)))
            return no_result;
        if (other.record != result.record)
            result.record = NULL;
        if (candidate->start + candidate->size > result.object.start + result.object.size)
            result.object = *candidate;
    }
    return result;
}

/* A pointer's target may be one element of an array, so this finds a wrong type but no overflow. */
static void check_referents(const struct stack *stack, const struct pointer_use *use, struct check_result *result)
{
    struct host_object objects[MAX_OBJECTS];
    struct check_result referent = check_candidates(use, objects, find_referents(stack, use->address, objects));
    if (referent.fault == FAULT_TYPE || referent.fault == FAULT_NARROWED) {
        *result = referent;
        result->may_be_heap = true;
    }
    result->record = referent.record;
}

/* opencl.hpp knows the type even of a temporary, and overrules a variable that merely shares its slot. */
static void check_bound_argument(const struct stack *stack, const struct pointer_use *use, struct check_result *result)
{
    const struct variable *argument = find_bound_argument(stack);
    if (!argument || argument->type->size != use->size)
        return;
    struct check_result bound = check_variable(use, &(struct host_object){argument, use->address, use->size, true});
    if (!bound.fault || !result->fault) {
        bound.may_be_heap = result->may_be_heap;
        *result = bound;
    }
}

static void mention_missing_debug_information(const struct stack *stack)
{
    const struct module *module = caller_without_debug_information(stack);
    if (module)
        report_missing_debug_information(module->name);
}

static void check_uncached(const struct host_thread *thread, const struct stack *stack, struct cached_result *entry)
{
    const struct pointer_use *use = &entry->use;
    struct host_object objects[MAX_OBJECTS];
    struct module *module = NULL;
    if (frame_holding(stack, use->address) || is_on_thread_stack(thread, use->address)) {
        entry->result = check_candidates(use, objects, find_locals(stack, use->address, objects));
    } else if ((module = module_holding(use->address))) {
        entry->unloadable = module->permanent ? NULL : module;
        if (find_static(stack, module, use->address, objects))
            entry->result = check_variable(use, objects);
    } else {
        entry->result.may_be_heap = true;
    }
    if (use->purpose == PURPOSE_ARGUMENT && entry->result.may_be_heap)
        check_referents(stack, use, &entry->result);
    if (use->purpose == PURPOSE_ARGUMENT)
        check_bound_argument(stack, use, &entry->result);
    if (use->purpose == PURPOSE_TRANSFER && entry->result.may_be_heap)
        entry->result.may_have_pointee = may_have_pointee(stack);
    mention_missing_debug_information(stack);
}

static const struct check_result *check_and_cache(struct host_thread *thread, struct call *call,
                                                  const struct pointer_use *use)
{
    struct cached_result *entry = cache_pair_for(thread, call->site, use);
    const struct stack *stack = stack_capture(thread, &call->caller);
    if (!stack || !stack->site)
        return &no_result;
    entry[1] = entry[0];
    /* A site that had to be shortened stands for many stacks. */
    *entry = (struct cached_result){
        .site = stack->site->depth == stack->depth ? call->site : NULL, .stack = call->caller.stack, .use = *use};
    if (stack->binding)
        entry->result.may_be_heap = true;
    else
        check_uncached(thread, stack, entry);
    return &entry->result;
}

static bool is_described(const struct pointer_use *use)
{
    return described_data.variable &&
           (use->purpose == PURPOSE_TRANSFER || (use->purpose == PURPOSE_ARGUMENT && use->size == described_data.size));
}

/* The same line may pass another type at the same address, so the result gets an entry that no site finds. */
static const struct check_result *check_described(const struct host_thread *thread, const struct pointer_use *use)
{
    struct host_object object = {described_data.variable, use->address, described_data.size, true};
    struct cached_result *entry = cache_pair_for(thread, NULL, use);
    *entry = (struct cached_result){.result = check_variable(use, &object)};
    return &entry->result;
}

const struct check_result *check_pointer_use(struct call *call, const struct pointer_use *use)
{
    struct host_thread *thread = host_thread();
    if (UNLIKELY(!thread || !call_site(call)))
        return &no_result;
    const struct cached_result *cached = find_cached_result(thread, call, use);
    if (LIKELY(cached) && !is_described(use))
        return &cached->result;
    if (!thread->check_results && !(thread->check_results = allocate(1 << RESULT_CACHE_BITS, sizeof *cached)))
        return &no_result;
    return is_described(use) ? check_described(thread, use) : check_and_cache(thread, call, use);
}
