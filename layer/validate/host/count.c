/* Moving the first quarter of an array of ints looks just like giving its length for its size. So the finding waits
 * until the same transfer comes again, or the program ends, without any other part having been moved. */
#include "validate/host/count.h"

#include "base/lock.h"
#include "validate/host/report.h"

enum { MAX_CANDIDATES = 64 };
enum candidate_state { ONLY_START_MOVED, OTHER_PART_MOVED, REPORTED };

struct candidate {
    struct host_array array;
    struct origin origin;
    unsigned generation;
    _Atomic(enum candidate_state) state;
};

static struct candidate candidates[MAX_CANDIDATES];
static atomic_size_t candidate_count;
static struct lock lock;

static void report(const struct candidate *candidate, const struct origin *origin)
{
    struct finding *finding = finding_open_at(origin, RULE_HOST_COUNT_FOR_BYTES, 0);
    if (!finding)
        return;
    const struct host_array *array = &candidate->array;
    size_t count = array->size / array->element_size;
    finding_message(finding, "%s moves %zu bytes, which is the number of elements in ", origin->api, count);
    if (array->variable) {
        message_variable(finding, array->variable);
        note_declaration(finding, array->variable);
    } else {
        finding_message(finding, "the heap block");
    }
    finding_message(finding, "; it and the buffer both have %zu bytes", array->size);
    finding_help(finding, "the size is in bytes: pass %zu * %zu", count, array->element_size);
    finding_close(finding);
}

static struct candidate *find_candidate(const struct host_array *array)
{
    for (size_t i = 0; i < candidate_count; i++) {
        const struct host_array *known = &candidates[i].array;
        if (known->variable == array->variable && known->size == array->size &&
            (array->variable || known->start == array->start))
            return &candidates[i];
    }
    return NULL;
}

static void add_candidate(struct call *call, const struct host_array *array, enum candidate_state state)
{
    if (candidate_count == MAX_CANDIDATES)
        return;
    struct origin origin = {call->api, call_site(call), NULL};
    lock_acquire(&lock);
    if (candidate_count < MAX_CANDIDATES && !find_candidate(array)) {
        candidates[candidate_count] = (struct candidate){*array, origin, process_generation, state};
        candidate_count++;
    }
    lock_release(&lock);
}

void check_count_for_bytes(struct call *call, const struct host_transfer *transfer, const struct host_array *array)
{
    size_t offset = (uintptr_t)transfer->pointer - array->start;
    bool is_start = !offset && transfer->buffer_size == array->size && transfer->size < array->size;
    bool is_count = transfer->size * array->element_size == array->size && transfer->size != array->element_size;
    /* The part that follows, or a start of another length, as when a benchmark tries many sizes. */
    bool is_other_part = offset * array->element_size == array->size || (is_start && !is_count);
    if (!is_start && !is_other_part)
        return;

    struct candidate *candidate = find_candidate(array);
    if (!candidate) {
        add_candidate(call, array, is_other_part ? OTHER_PART_MOVED : ONLY_START_MOVED);
    } else if (is_other_part) {
        if (candidate->state != OTHER_PART_MOVED)
            candidate->state = OTHER_PART_MOVED;
    } else if (candidate->state == REPORTED ||
               (candidate->state == ONLY_START_MOVED && candidate->origin.site == call_site(call))) {
        if (candidate->state != REPORTED)
            candidate->state = REPORTED;
        report(candidate, &(struct origin){call->api, call_site(call), NULL});
    }
}

/* The closing summary is written after all destructors. */
__attribute__((destructor)) static void report_remaining_candidates(void)
{
    for (size_t i = 0; i < candidate_count; i++) {
        if (candidates[i].state == ONLY_START_MOVED && candidates[i].generation == process_generation)
            report(&candidates[i], &candidates[i].origin);
    }
}
