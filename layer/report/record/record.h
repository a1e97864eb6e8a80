/* This process's crash record. There is one only under `focal run`. */
#pragma once

#include "base/hash.h"
#include "base/macros.h"
#include "base/relaxed.h"
#include "report/record/layout.h"

#include <stdbool.h>

enum { DESCRIBED_BITS = 16 };

/* NULL if there is none. The child of a fork() has none until it calls record_open(). */
extern _Atomic(struct crash_record *) crash_record;

/* A hash set of the addresses that the record describes. */
extern _Atomic(const void *) described_addresses[1 << DESCRIBED_BITS];

/* Makes the record, unless that has been tried. Keeps errno. */
struct crash_record *record_open(void);

/* The process is about to end on purpose. */
void record_close(enum record_state state);

/* May give a false no. */
static inline bool record_surely_describes(const void *address)
{
    return LOAD(described_addresses[hash_word((uintptr_t)address) >> (64 - DESCRIBED_BITS)]) == address;
}

/* Whether `address` is yet to be described, and there is room for that. */
bool record_wants(const void *address, enum description_kind kind);
void record_describe(const void *address, enum description_kind kind, const void *bytes, size_t size);

static inline void record_completion(size_t sequence, uint64_t tick)
{
    struct crash_record *record = LOAD(crash_record);
    if (record && sequence < RECORD_SEQUENCES)
        STORE(record->completed[sequence], tick);
}
