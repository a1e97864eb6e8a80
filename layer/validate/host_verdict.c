#include "validate/host_verdict.h"

#include "base/allocate.h"
#include "base/hash.h"
#include "host/capture.h"
#include "report/report.h"

enum { CACHE_BITS = 8 };

/* The site and the stack pointer settle where the frames are. */
struct cached_verdict {
    const struct site *site;
    uintptr_t stack;
    struct question question;
    struct module *unloadable; /* that holds the variable */
    struct verdict verdict;
};

static const struct verdict no_verdict;

static bool has_same_numbers(struct part a, struct part b)
{
    return a.type && b.type && is_same_number(a.type->number, b.type->number);
}

/* One variable must certainly be there, and every other that can have the slot must be wrong as well. */
static struct verdict judge_candidates(const struct question *question, const struct object *objects, size_t count)
{
    const struct object *certain = objects;
    while (certain < objects + count && !certain->certain)
        certain++;
    if (certain == objects + count)
        return no_verdict;

    struct verdict verdict = judge_object(question, certain);
    for (const struct object *rival = objects; rival < objects + count; rival++) {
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
    struct object objects[MAX_OBJECTS];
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
    struct verdict bound = judge_object(question, &(struct object){argument, question->address, question->size, true});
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
    struct object objects[MAX_OBJECTS];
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

__attribute__((noinline)) static const struct verdict *
refill(struct host_thread *thread, struct call *call, const struct question *question, struct cached_verdict *entry)
{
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

static bool is_same_question(const struct question *a, const struct question *b)
{
    return a->address == b->address && a->size == b->size && a->use == b->use && is_same_number(a->number, b->number) &&
           a->stored == b->stored;
}

const struct verdict *verdict_on(struct call *call, const struct question *question)
{
    struct host_thread *thread = host_thread();
    if (!call->site && thread)
        call->site = site_on_thread(thread, &call->caller);
    const struct site *site = call->site;
    if (UNLIKELY(!site || !thread ||
                 (!thread->verdicts && !(thread->verdicts = allocate(1 << CACHE_BITS, sizeof(struct cached_verdict))))))
        return &no_verdict;

    /* Each question has two places, so that two in one loop do not drive each other out. */
    uint64_t hash = hash_word(hash_word((uintptr_t)site + question->use) + question->address);
    struct cached_verdict *pair =
        (struct cached_verdict *)thread->verdicts + (hash >> (64 - CACHE_BITS) & ~UINT64_C(1));
    for (struct cached_verdict *entry = pair; entry < pair + 2; entry++) {
        if (entry->site == site && entry->stack == call->caller.stack && is_same_question(&entry->question, question) &&
            (!entry->unloadable || module_is_loaded(entry->unloadable)))
            return &entry->verdict;
    }
    return refill(thread, call, question, pair);
}
