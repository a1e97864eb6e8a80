/* Keeps, with each event, where its arrows start or which of them wait to learn that. */
#include "trace/timeline/arrows.h"

#include "base/allocate.h"
#include "objects/attachment.h"

struct arrow_source {
    struct attachment attachment;
    struct spot spot; /* its track is 0 until it is known */
    struct waiting_arrow *waiting;
};

struct waiting_arrow {
    struct waiting_arrow *next;
    uint64_t number;
};

static const struct attachment_kind source_kind = {sizeof(struct arrow_source), NULL};

uint64_t arrows_add(struct event *source)
{
    static uint64_t count;
    struct arrow_source *state = attachment_get(&source->object, &source_kind);
    struct waiting_arrow arrow = {state ? state->waiting : NULL, ++count}, *copy;
    if (state && state->spot.track)
        writer_add_arrow_end(arrow.number, false, state->spot);
    else if (state && (copy = duplicate(&arrow, sizeof arrow)))
        state->waiting = copy;
    return arrow.number;
}

void arrows_start_at(struct event *source, struct spot spot)
{
    struct arrow_source *state = attachment_get(&source->object, &source_kind);
    if (!state || state->spot.track)
        return;
    state->spot = spot;
    for (struct waiting_arrow *arrow; (arrow = state->waiting); free(arrow)) {
        state->waiting = arrow->next;
        if (spot.track)
            writer_add_arrow_end(arrow->number, false, spot);
    }
}
