/* Each thread's memory of verdicts on host variables. */
#pragma once

#include "base/hash.h"
#include "validate/host/verdict.h"

enum { CACHE_BITS = 8 };

/* The site and the stack pointer settle where the frames are. */
struct cached_verdict {
    const struct site *site;
    uintptr_t stack;
    struct question question;
    struct module *unloadable; /* that holds the variable */
    struct verdict verdict;
    struct tally *repeats; /* counts the finding that the verdict has led to */
};

/* Each question has two places, so that two in one loop do not drive each other out. */
static inline struct cached_verdict *places_for(const struct host_thread *thread, const struct site *site,
                                                const struct question *question)
{
    uint64_t hash = hash_word(((uintptr_t)site << 7) + question->use + question->address);
    return (struct cached_verdict *)thread->verdicts + (hash >> (64 - CACHE_BITS) & ~UINT64_C(1));
}

static HOT_INLINE bool is_answer_to(const struct cached_verdict *entry, const struct call *call,
                                    const struct question *question)
{
    const struct question *asked = &entry->question;
    return entry->site == call->site && entry->stack == call->caller.stack && asked->address == question->address &&
           asked->size == question->size && asked->use == question->use && asked->stored == question->stored &&
           is_same_number(asked->number, question->number) &&
           (LIKELY(!entry->unloadable) || module_is_loaded(entry->unloadable));
}

/* For a call whose site is known. NULL if the question is new. */
static HOT_INLINE struct cached_verdict *recall_verdict(const struct host_thread *thread, const struct call *call,
                                                        const struct question *question)
{
    if (UNLIKELY(!thread->verdicts))
        return NULL;
    struct cached_verdict *pair = places_for(thread, call->site, question);
    return LIKELY(is_answer_to(pair, call, question)) ? pair : is_answer_to(pair + 1, call, question) ? pair + 1 : NULL;
}
