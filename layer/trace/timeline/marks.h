/* Marks findings on the commands that they are about. All of this is under the writer's lock. */
#pragma once

#include "call/finding.h"
#include "order/sequence.h"
#include "trace/timeline/writer.h"

/* A command, as a finding may name it. */
struct command_key {
    struct origin origin;
    struct stamp stamp;
    int64_t enqueued;
};

/* `members` are as for writer_add_mark(). */
void marks_add(const struct observed_finding *finding, const char *members);

/* For each command, once its place on the timeline is known. */
void marks_place_command(const struct command_key *command, struct spot spot);
