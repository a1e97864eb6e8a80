/* What batch_lists.c does with one batch. */
#pragma once

#include "instrument/batch.h"

/* Sized for checks like this one. */
struct batch *batch_create(struct queue *queue, const struct check *check);
bool batch_is_large_enough(const struct batch *batch, const struct check *check);

/* Before the check joins it, so that no event of a hidden command is lost later. False if there is no memory. */
bool batch_reserve_events(struct batch *batch, const struct check *check);

/* Before an empty batch is used. False if the driver refuses. */
bool batch_clear(struct batch *batch);

bool batch_has_room(const struct batch *batch, const struct check *check);
void batch_add(struct batch *batch, struct check *check);

/* Enqueues the command that follows all of its checks and reads their results. */
void batch_enqueue_end(struct batch *batch);

/* Of that command. */
cl_int batch_status(const struct batch *batch);

/* Once that is complete. Leaves the batch empty. */
void batch_report(struct batch *batch);

void batch_destroy(struct batch *batch);

/* For one whose last command has failed, once a later batch of its queue has ended. */
void batch_discard(struct batch *batch);

/* For one whose commands may never end. The host memory that they use is never freed. */
void batch_abandon(struct batch *batch);
