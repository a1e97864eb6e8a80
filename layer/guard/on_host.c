/* The check for devices that work on host memory. It needs no compiler, and reports before the launch's event ends. */
#include "base/hash.h"
#include "base/sizes.h"
#include "guard/round.h"
#include "state/driver.h"

#include <pthread.h>
#include <string.h>

enum { PIECE = 32 * PATTERN_PERIOD };

/* The driver copies these, and keeps the buffers alive. */
struct arguments {
    struct round round;
    cl_mem buffers[SURVEYS_AT_ONCE];
};

static unsigned char pattern[PIECE + PATTERN_PERIOD];

static void write_pattern(void)
{
    for (size_t i = 0; i < sizeof pattern; i++)
        pattern[i] = (unsigned char)PATTERN(i);
}

static COLD void note_changes(const struct suspect *suspect, cl_long offset, const unsigned char *expected,
                              size_t length, struct outcome *outcome)
{
    for (cl_long at = offset; at < offset + (cl_long)length; at++) {
        if ((unsigned char)suspect->address[at] == *expected++)
            continue;
        enum side side = at < 0 ? SIDE_FRONT : SIDE_BACK;
        size_t distance = at < 0 ? (size_t)-at : (size_t)at - suspect->survey.size + 1;
        outcome->nearest[side] = (cl_uint)size_min(outcome->nearest[side], distance);
        outcome->farthest[side] = (cl_uint)size_max(outcome->farthest[side], distance);
    }
}

static void visit_zone(const struct suspect *suspect, const struct stretch *zone, enum pass pass,
                       struct outcome *outcome)
{
    const unsigned char *expected = pattern + zone->reference;
    for (cl_long done = 0; done < zone->length; done += PIECE) {
        char *bytes = suspect->address + zone->offset + done;
        size_t length = size_min((size_t)(zone->length - done), PIECE);
        if (memcmp(bytes, expected, length) == 0)
            continue;
        if (pass == PASS_AFTER)
            note_changes(suspect, zone->offset + done, expected, length, outcome);
        memcpy(bytes, expected, length);
    }
}

static void visit_neighbour(const struct suspect *suspect, const struct stretch *neighbour, enum pass pass,
                            unsigned char *scratch, struct outcome *outcome)
{
    const char *bytes = suspect->address + neighbour->offset;
    unsigned char *copy = scratch + neighbour->reference;
    if (pass == PASS_BEFORE)
        memcpy(copy, bytes, neighbour->length);
    else if (memcmp(copy, bytes, neighbour->length) != 0)
        note_changes(suspect, neighbour->offset, copy, neighbour->length, outcome);
}

static void visit(struct batch *batch, size_t index, enum pass pass)
{
    const struct suspect *suspect = &batch->suspects[index];
    const struct survey *survey = &suspect->survey;
    struct outcome *outcome = &batch->ledger.outcomes[index];
    if (pass == PASS_BEFORE)
        *outcome =
            (struct outcome){.prepared = batch->ticket, .nearest = {CL_UINT_MAX, CL_UINT_MAX}, .sum = outcome->sum};
    else if (outcome->prepared != batch->ticket)
        return;
    for (enum side side = SIDE_FRONT; side < SIDE_COUNT; side++) {
        visit_zone(suspect, &survey->zones[side], pass, outcome);
        visit_neighbour(suspect, &survey->neighbours[side], pass, batch->ledger.scratch, outcome);
    }
    if (survey->summed_length) {
        cl_uint sum = (cl_uint)hash_bytes(suspect->address + survey->summed_offset, survey->summed_length, 0);
        outcome->sum += pass == PASS_BEFORE ? sum : -sum;
    }
    if (pass == PASS_AFTER) {
        outcome->compared = batch->ticket;
        judge_suspect(suspect, outcome, batch->ticket);
    }
}

static void CL_CALLBACK run(void *arguments)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, write_pattern);
    const struct round *round = &((const struct arguments *)arguments)->round;
    for (size_t i = 0; i < round->count; i++)
        visit(round->batch, round->first + i, round->pass);
}

cl_int enqueue_round_on_host(const struct round *round, cl_uint num_waits, const cl_event *waits, cl_event *event)
{
    struct arguments arguments = {.round = *round};
    const void *places[SURVEYS_AT_ONCE];
    cl_uint count = 0;
    for (size_t i = 0; i < round->count; i++) {
        arguments.buffers[count] = round->batch->suspects[round->first + i].buffer;
        places[count] = &arguments.buffers[count];
        count += arguments.buffers[count] != NULL;
    }
    return driver.clEnqueueNativeKernel(LOAD(round->batch->queue->object.handle), run, &arguments, sizeof arguments,
                                        count, count ? arguments.buffers : NULL, count ? places : NULL, num_waits,
                                        waits, event);
}
