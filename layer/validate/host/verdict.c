#include "validate/host/verdict.h"

#include "base/allocate.h"
#include "report/report.h"
#include "validate/host/verdict_cache.h"

static const struct verdict no_verdict;

static bool has_same_numbers(struct part a, struct part b)
{
    return a.type && b.type && is_same_number(a.type->number, b.type->number);
}

/* One variable must certainly be there, and every other that can have the slot must be wrong as well. */
static struct verdict judge_candidates(const struct question *question, const struct host_object *objects, size_t count)
{
    const struct host_object *certain = objects;
    while (certain < objects + count && !certain->certain)
        certain++;
    if (certain == objects + count)
        return no_verdict;

    struct verdict verdict = judge_object(question, certain);
    for (const struct host_object *rival = objects; rival < objects + count; rival++) {
        struct verdict other = rival == certain ? verdict : judge_object(question, rival);
        if (other.fault || question->address - rival->start + question->size > rival->size)
            continue;
        if (verdict.fault || (question->use == USE_TRANSFER && !has_same_numbers(verdict.part, other.part)))
            return no_verdict;
        if (rival->start + rival->size > verdict.object.start + verdict.object.size)
            verdict.object = *rival;
    }
    return verdict;
}

/* More may follow what a pointer points at, so this can tell a wrong type but no overflow. */
static void judge_referents(const struct stack *stack, const struct question *question, struct verdict *verdict)
{
    struct host_object objects[MAX_OBJECTS];
    struct verdict referent = judge_candidates(question, objects, find_referents(stack, question->address, objects));
    if (referent.fault == FAULT_TYPE || referent.fault == FAULT_NARROWED) {
        *verdict = referent;
        verdict->may_be_heap = true;
    }
}

/* opencl.hpp knows the type even of a temporary, and overrules a variable that merely shares its slot. */
static void judge_bound_argument(const struct stack *stack, const struct question *question, struct verdict *verdict)
{
    const struct variable *argument = find_bound_argument(stack);
    if (!argument || argument->type->size != question->size)
        return;
    struct verdict bound =
        judge_object(question, &(struct host_object){argument, question->address, question->size, true});
    if (!bound.fault || !verdict->fault) {
        bound.may_be_heap = verdict->may_be_heap;
        *verdict = bound;
    }
}

static void mention_missing_debug_information(const struct stack *stack)
{
    const struct module *module = caller_without_debug_information(stack);
    if (module)
        report_missing_debug_information(module->name);
}

static void judge(const struct host_thread *thread, const struct stack *stack, struct cached_verdict *entry)
{
    const struct question *question = &entry->question;
    struct host_object objects[MAX_OBJECTS];
    struct module *module = NULL;
    if (frame_holding(stack, question->address) || is_on_thread_stack(thread, question->address)) {
        entry->verdict = judge_candidates(question, objects, find_locals(stack, question->address, objects));
    } else if ((module = module_holding(question->address))) {
        entry->unloadable = module->permanent ? NULL : module;
        if (find_static(stack, module, question->address, objects))
            entry->verdict = judge_object(question, objects);
    } else {
        entry->verdict.may_be_heap = true;
    }
    if (question->use == USE_ARGUMENT && entry->verdict.may_be_heap)
        judge_referents(stack, question, &entry->verdict);
    if (question->use == USE_ARGUMENT)
        judge_bound_argument(stack, question, &entry->verdict);
    if (question->use == USE_TRANSFER && entry->verdict.may_be_heap)
        entry->verdict.may_have_pointee = may_have_pointee(stack);
    mention_missing_debug_information(stack);
}

static const struct verdict *refill(struct host_thread *thread, struct call *call, const struct question *question)
{
    struct cached_verdict *entry = places_for(thread, call->site, question);
    const struct stack *stack = stack_capture(thread, &call->caller);
    if (!stack || !stack->site)
        return &no_verdict;
    entry[1] = entry[0];
    /* A site that had to be shortened stands for many stacks. */
    *entry = (struct cached_verdict){.site = stack->site->depth == stack->depth ? call->site : NULL,
                                     .stack = call->caller.stack,
                                     .question = *question};
    if (stack->binding)
        entry->verdict.may_be_heap = true;
    else
        judge(thread, stack, entry);
    return &entry->verdict;
}

const struct verdict *verdict_on(struct call *call, const struct question *question)
{
    struct host_thread *thread = host_thread();
    if (UNLIKELY(!thread || !call_site(call)))
        return &no_verdict;
    const struct cached_verdict *cached = recall_verdict(thread, call, question);
    if (LIKELY(cached))
        return &cached->verdict;
    if (!thread->verdicts && !(thread->verdicts = allocate(1 << CACHE_BITS, sizeof *cached)))
        return &no_verdict;
    return refill(thread, call, question);
}
