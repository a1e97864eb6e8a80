/* The table of heap blocks.
 *
 * Each level divides memory into cells 16 times as large as the level below. A block is listed, under the cell in which
 * it starts, at the lowest level whose cells are as large as it is. So an address has two lists to search per level. */
#include "table.h"

#include <errno.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

enum {
    FIRST_SHIFT = 8,
    LEVEL_SHIFT = 4,
    LEVELS = 10,
    BUCKETS = 1 << 20,
    BUCKETS_PER_RUN = 16, /* neighbours share a stripe, so that a small heap touches few */
    STRIPES = 256,
    CHUNK_SIZE = 64 << 10,
    SPINS = 100,
    YIELDS = 20,
};

struct node {
    _Atomic(struct node *) next;
    struct record record;
};

struct stripe {
    _Alignas(64) atomic_bool locked;
    struct node *spare;
    struct node *fresh, *fresh_end;
};

/* A list that is locked for use. */
struct list {
    struct stripe *stripe;
    _Atomic(struct node *) *head;
};

static _Atomic(struct node *) *buckets;
static struct stripe *stripes;
static atomic_uint levels_in_use;

static void *map(size_t size)
{
    int saved_errno = errno;
    void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    errno = saved_errno;
    return memory == MAP_FAILED ? NULL : memory;
}

static void reset_stripes(void)
{
    for (size_t i = 0; i < STRIPES; i++)
        stripes[i] = (struct stripe){0};
}

/* Taking all locks around fork() would deadlock with other libraries' handlers that allocate. So the child starts with
 * blank stripes instead, and lists are whole after every single store. */
bool table_create(void)
{
    buckets = map(BUCKETS * sizeof *buckets);
    stripes = map(STRIPES * sizeof *stripes);
    int saved_errno = errno;
    bool created = buckets && stripes &&
                   (madvise(stripes, STRIPES * sizeof *stripes, MADV_WIPEONFORK) == 0 ||
                    pthread_atfork(NULL, NULL, reset_stripes) == 0);
    errno = saved_errno;
    return created;
}

static unsigned shift_of(unsigned level)
{
    return FIRST_SHIFT + level * LEVEL_SHIFT;
}

static uint64_t cell_of(uintptr_t address, unsigned level)
{
    return (uint64_t)address >> shift_of(level);
}

/* Yielding alone would starve a holder of lower priority. */
static void back_off(unsigned attempts)
{
    int saved_errno = errno;
    if (attempts > SPINS + YIELDS)
        syscall(SYS_nanosleep, &(struct timespec){.tv_nsec = 50000}, NULL); /* the wrapper could cancel the thread */
    else if (attempts > SPINS)
        sched_yield();
    errno = saved_errno;
}

/* Unless `to_add`, false for an empty list, which is then not locked. */
static bool open_list(uint64_t cell, unsigned level, bool to_add, struct list *list)
{
    size_t bucket = (cell + (uint64_t)level * (BUCKETS / LEVELS)) % BUCKETS;
    *list = (struct list){&stripes[bucket / BUCKETS_PER_RUN % STRIPES], &buckets[bucket]};
    if (!to_add && !atomic_load_explicit(list->head, memory_order_relaxed))
        return false;
    for (unsigned attempts = 0; atomic_exchange_explicit(&list->stripe->locked, true, memory_order_acquire); attempts++)
        back_off(attempts);
    return true;
}

static void close_list(const struct list *list)
{
    atomic_store_explicit(&list->stripe->locked, false, memory_order_release);
}

static struct node *take_node(struct stripe *stripe)
{
    struct node *node = stripe->spare;
    if (node) {
        stripe->spare = node->next;
        return node;
    }
    if (stripe->fresh == stripe->fresh_end) {
        stripe->fresh = map(CHUNK_SIZE);
        stripe->fresh_end = stripe->fresh ? stripe->fresh + CHUNK_SIZE / sizeof *node : NULL;
    }
    return stripe->fresh ? stripe->fresh++ : NULL;
}

static _Atomic(struct node *) *link_to(const struct list *list, uintptr_t start)
{
    _Atomic(struct node *) *link = list->head;
    for (struct node *node; (node = *link) && node->record.block.start != start;)
        link = &node->next;
    return link;
}

static void unlink_node(const struct list *list, _Atomic(struct node *) *link)
{
    struct node *node = *link;
    atomic_store_explicit(link, node->next, memory_order_release);
    atomic_store_explicit(&node->next, list->stripe->spare, memory_order_release);
    list->stripe->spare = node;
}

enum table_result table_add(const struct record *record)
{
    unsigned level = 0;
    while (level < LEVELS && record->block.size > UINT64_C(1) << shift_of(level))
        level++;
    if (level == LEVELS)
        return TABLE_ADDED; /* no address space is that large */
    if (!(levels_in_use & 1U << level))
        levels_in_use |= 1U << level;

    struct list list;
    open_list(cell_of(record->block.start, level), level, true, &list);
    _Atomic(struct node *) *link = link_to(&list, record->block.start);
    enum table_result result = *link ? TABLE_REPLACED : TABLE_ADDED;
    if (*link)
        unlink_node(&list, link);
    struct node *node = take_node(list.stripe);
    if (node) {
        node->record = *record;
        atomic_store_explicit(&node->next, *list.head, memory_order_relaxed);
        atomic_store_explicit(list.head, node, memory_order_release);
    }
    close_list(&list);
    return node ? result : TABLE_FULL;
}

/* If there is such a block, its list is left open. */
static _Atomic(struct node *) *open_block(uintptr_t start, struct list *list)
{
    for (unsigned level = 0; levels_in_use >> level; level++) {
        if (!open_list(cell_of(start, level), level, false, list))
            continue;
        _Atomic(struct node *) *link = link_to(list, start);
        if (*link)
            return link;
        close_list(list);
    }
    return NULL;
}

bool table_visit(uintptr_t start, enum table_action action, uintptr_t return_address, struct record *record)
{
    struct list list;
    _Atomic(struct node *) *link = open_block(start, &list);
    if (!link)
        return false;
    struct node *node = *link;
    *record = node->record;
    if (action == TABLE_REMOVE) {
        unlink_node(&list, link);
    } else if (action == TABLE_MARK_FREED) {
        node->record.block.freed = true;
        node->record.block.freed_by = return_address;
    }
    close_list(&list);
    return true;
}

void table_set_free_site(uintptr_t start, const struct site *site)
{
    struct list list;
    _Atomic(struct node *) *link = open_block(start, &list);
    if (link) {
        atomic_load(link)->record.block.freed_at = site;
        close_list(&list);
    }
}

/* A record is stale if the allocator's own interface freed its block, so of several the newest is right. */
static void search_cell(uint64_t cell, unsigned level, uintptr_t address, bool watch, struct heap_block *newest)
{
    struct list list;
    if (!open_list(cell, level, false, &list))
        return;
    for (struct node *node = *list.head; node; node = node->next) {
        const struct heap_block *block = &node->record.block;
        if ((address == block->start || address - block->start < block->size) && block->serial > newest->serial) {
            node->record.watched |= watch;
            *newest = *block;
        }
    }
    close_list(&list);
}

bool table_find(uintptr_t address, bool watch, struct heap_block *block)
{
    *block = (struct heap_block){0};
    for (unsigned level = 0; levels_in_use >> level; level++) {
        search_cell(cell_of(address, level), level, address, watch, block);
        search_cell(cell_of(address, level) - 1, level, address, watch, block);
    }
    return block->serial != 0;
}
