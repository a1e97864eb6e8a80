/* The device memory in which a twin marks its accesses, to find races: see frontend/rewrite/checks/races.cl.
 *
 * Marks mean nothing after their launch, so each queue has a few such buffers, which all its launches take in turn. */
#pragma once

#include "objects/queue.h"

struct race_cells {
    struct race_cells *next;
    cl_mem buffer;
    size_t count;
    size_t clear_count; /* the first so many hold no tag above `tag` */
    unsigned tag;       /* of the last launch */
    struct stamp last_launch;
};

/* What one launch has of them. */
struct race_cells_use {
    struct race_cells *cells; /* NULL if it has none */
    cl_mem buffer;
    unsigned tag;
    size_t first_to_clear, count_to_clear; /* before the launch */
};

/* At least `count` cells that no other launch uses while this one runs. False if the device cannot spare them. */
bool race_cells_take(struct queue *queue, const struct moment *launch, size_t count, struct race_cells_use *use);

/* After the driver's call. `is_sure` says that the clearing was enqueued, and that nothing can cancel it. */
void race_cells_put_back(struct queue *queue, const struct race_cells_use *use, bool is_sure);

/* Frees those that no launch is being enqueued with. The driver keeps them for launches that have not ended. */
void race_cells_trim(struct queue *queue);
