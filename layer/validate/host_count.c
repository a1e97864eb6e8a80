/* Moving the first quarter of an array of ints looks just like giving its length for its size. So the finding waits
 * until the same transfer comes again, or the program ends, without any other part having been moved. */
#include "validate/host_count.h"

#include "base/lock.h"
#include "validate/host_report.h"

enum { MAX_SUSPECTS = 64 };
enum standing { SUSPECTED, ACQUITTED, REPORTED };

struct suspect {
    struct host_array array;
    struct origin origin;
    unsigned generation;
    _Atomic(enum standing) standing;
};

static struct suspect suspects[MAX_SUSPECTS];
static atomic_size_t suspect_count;
static struct lock lock;

static void report(const struct suspect *suspect, const struct origin *origin)
{
    struct finding *finding = finding_open_at(origin, RULE_HOST_COUNT_FOR_BYTES, 0);
    if (!finding)
        return;
    const struct host_array *array = &suspect->array;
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

static struct suspect *find_suspect(const struct host_array *array)
{
    for (size_t i = 0; i < suspect_count; i++) {
        const struct host_array *known = &suspects[i].array;
        if (known->variable == array->variable && known->size == array->size &&
            (array->variable || known->start == array->start))
            return &suspects[i];
    }
    return NULL;
}

static void add_suspect(struct call *call, const struct host_array *array, enum standing standing)
{
    if (suspect_count == MAX_SUSPECTS)
        return;
    struct origin origin = {call->api, call_site(call), NULL};
    lock_acquire(&lock);
    if (suspect_count < MAX_SUSPECTS && !find_suspect(array)) {
        suspects[suspect_count] = (struct suspect){*array, origin, process_generation, standing};
        suspect_count++;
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

    struct suspect *suspect = find_suspect(array);
    if (!suspect) {
        add_suspect(call, array, is_other_part ? ACQUITTED : SUSPECTED);
    } else if (is_other_part) {
        if (suspect->standing != ACQUITTED)
            suspect->standing = ACQUITTED;
    } else if (suspect->standing == REPORTED ||
               (suspect->standing == SUSPECTED && suspect->origin.site == call_site(call))) {
        if (suspect->standing != REPORTED)
            suspect->standing = REPORTED;
        report(suspect, &(struct origin){call->api, call_site(call), NULL});
    }
}

/* The closing summary is written after all destructors. */
__attribute__((destructor)) static void report_remaining_suspects(void)
{
    for (size_t i = 0; i < suspect_count; i++) {
        if (suspects[i].standing == SUSPECTED && suspects[i].generation == process_generation)
            report(&suspects[i], &suspects[i].origin);
    }
}
