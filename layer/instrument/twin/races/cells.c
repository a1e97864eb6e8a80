/* Each queue's pool of cells, and the tags that spare most launches from clearing them. */
#include "instrument/twin/races/cells.h"

#include "base/allocate.h"
#include "base/sizes.h"
#include "driver/driver.h"
#include "instrument/hidden_references.h"
#include "instrument/twin/shadow_budget.h"
#include "objects/attachment.h"
#include "source/twin_contract.h"

/* Launches that nothing orders need a buffer each. */
enum { MOST_BUFFERS = 64, FEWEST_CELLS = 16 };

struct pool {
    struct attachment attachment;
    struct lock lock;
    struct race_cells *first;
    size_t count; /* with those that are taken */
};

static const struct attachment_kind pool_kind = {sizeof(struct pool), NULL};

static void release_buffer(struct context *context, struct race_cells *cells)
{
    if (!cells->buffer)
        return;
    driver.clReleaseMemObject(cells->buffer);
    hidden_references_add(&context->object, -1);
    shadow_budget_give_back(context, cells->count * TWIN_RACE_CELL_BYTES);
    *cells = (struct race_cells){0};
}

static bool make_room(struct context *context, struct race_cells *cells, size_t count)
{
    if (count <= cells->count)
        return true;
    release_buffer(context, cells);
    count = size_max(count, FEWEST_CELLS);
    size_t bytes = size_multiply(count, TWIN_RACE_CELL_BYTES);
    if (!shadow_budget_take(context, bytes))
        return false;
    cells->buffer = driver.clCreateBuffer(LOAD(context->object.handle), CL_MEM_READ_WRITE, bytes, NULL, NULL);
    if (!cells->buffer) {
        shadow_budget_give_back(context, bytes);
        return false;
    }
    hidden_references_add(&context->object, 1);
    cells->count = count;
    return true;
}

static struct race_cells *take_unused(struct pool *pool, const struct moment *launch)
{
    lock_acquire(&pool->lock);
    struct race_cells **link = &pool->first;
    while (*link && !moment_follows(launch, (*link)->last_launch) && !stamp_has_really_ended((*link)->last_launch))
        link = &(*link)->next;
    struct race_cells *cells = *link;
    if (cells)
        *link = cells->next;
    else if (pool->count < MOST_BUFFERS && (cells = allocate(1, sizeof *cells)))
        pool->count++;
    lock_release(&pool->lock);
    return cells;
}

static void give_to_pool(struct pool *pool, struct race_cells *cells)
{
    lock_acquire(&pool->lock);
    cells->next = pool->first;
    pool->first = cells;
    lock_release(&pool->lock);
}

bool race_cells_take(struct queue *queue, const struct moment *launch, size_t count, struct race_cells_use *use)
{
    struct pool *pool = attachment_get(&queue->object, &pool_kind);
    struct race_cells *cells = pool && launch->stamp.sequence ? take_unused(pool, launch) : NULL;
    /* A new buffer is as good as waiting for an old one, whose memory the driver frees when it can. */
    if (!cells && pool && launch->stamp.sequence) {
        race_cells_trim(queue);
        cells = take_unused(pool, launch);
    }
    if (!cells)
        return false;
    if (!make_room(queue->object.context, cells, count)) {
        give_to_pool(pool, cells);
        return false;
    }
    if (++cells->tag > TWIN_RACE_LAST_TAG) {
        cells->tag = 1;
        cells->clear_count = 0;
    }
    cells->last_launch = launch->stamp;
    *use = (struct race_cells_use){cells, cells->buffer, cells->tag, cells->clear_count,
                                   count - size_min(count, cells->clear_count)};
    return true;
}

void race_cells_put_back(struct queue *queue, const struct race_cells_use *use, bool is_sure)
{
    if (!use->cells)
        return;
    if (is_sure)
        use->cells->clear_count += use->count_to_clear;
    give_to_pool(attachment_find(&queue->object, &pool_kind), use->cells);
}

void race_cells_trim(struct queue *queue)
{
    struct pool *pool = attachment_find(&queue->object, &pool_kind);
    if (!pool)
        return;
    lock_acquire(&pool->lock);
    struct race_cells *unused = pool->first;
    pool->first = NULL;
    for (const struct race_cells *cells = unused; cells; cells = cells->next)
        pool->count--;
    lock_release(&pool->lock);
    for (struct race_cells *next; unused; unused = next) {
        next = unused->next;
        release_buffer(queue->object.context, unused);
        free(unused);
    }
}
