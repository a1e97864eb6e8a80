/* The hash table from handles to records, and the recycling of records. */
#include "objects/registry.h"

#include "base/allocate.h"
#include "host/stack/peek.h"
#include "objects/attachment.h"
#include "report/config/options.h"

#include <string.h>

enum {
    FIRST_BUCKETS = 16,
    BUCKETS_BEFORE_SWEEPING = 512, /* so at least 32,768 released objects are remembered */
    MAX_DISPATCH_TABLES = 32,
};

struct shard {
    _Alignas(64) struct lock lock;
    size_t population;
    struct object *spare[OBJECT_KIND_COUNT];
};

static struct shard shards[SHARD_COUNT];
_Atomic(struct buckets *) shard_buckets[SHARD_COUNT]; /* apart from the locks, which are written often */
static _Atomic(void *) dispatch_tables[MAX_DISPATCH_TABLES];

/* A shard that is growing has records in neither table, and the child must know which objects it has inherited. */
__attribute__((constructor)) static void delay_fork_for_shards(void)
{
    static struct fork_delay delays[SHARD_COUNT];
    for (size_t i = 0; i < SHARD_COUNT; i++) {
        delays[i].lock = &shards[i].lock;
        lock_delay_fork(&delays[i]);
    }
}

static struct object *follow(chain_link *from)
{
    return atomic_load_explicit(from, memory_order_acquire);
}

static void point(chain_link *from, struct object *to)
{
    atomic_store_explicit(from, to, memory_order_release);
}

struct object *registry_search_under_lock(const void *handle)
{
    if (!handle)
        return NULL;
    struct shard *shard = &shards[shard_of(handle)];
    lock_acquire(&shard->lock);
    struct object *object = registry_search(handle);
    lock_release(&shard->lock);
    return object;
}

static void make_spare(struct shard *shard, struct object *object)
{
    STORE(object->handle, NULL);
    point(&object->next, shard->spare[object->kind]);
    shard->spare[object->kind] = object;
}

static void unlink_object(struct shard *shard, chain_link *from)
{
    struct object *object = follow(from);
    point(from, follow(&object->next));
    shard->population--;
    if (--object->holds == 0)
        make_spare(shard, object);
}

/* Forgets the objects that were already gone at the last sweep. */
static void sweep(struct shard *shard, struct buckets *buckets)
{
    for (size_t i = 0; i < buckets->count; i++) {
        chain_link *from = &buckets->heads[i];
        for (struct object *object; (object = follow(from));) {
            if (object->aged) {
                unlink_object(shard, from);
            } else {
                object->aged = !object_exists(object);
                from = &object->next;
            }
        }
    }
}

static void push(struct buckets *buckets, struct object *object)
{
    chain_link *head = head_of(buckets, LOAD(object->handle));
    point(&object->next, follow(head));
    point(head, object);
}

/* Level full hands out padded memory and events of its own, which without a record would not pass for the real ones. */
static void *allocate_for_record(size_t size)
{
    void *memory = allocate(1, size);
    return memory || !options.features.hidden_commands ? memory : allocate_in_emergency(size);
}

static void make_room(size_t index)
{
    struct shard *shard = &shards[index];
    struct buckets *old = LOAD(shard_buckets[index]);
    if (old && shard->population < old->count)
        return;
    if (old && old->count >= BUCKETS_BEFORE_SWEEPING) {
        sweep(shard, old);
        if (shard->population < old->count / 4 * 3)
            return;
    }

    size_t count = old ? old->count * 2 : FIRST_BUCKETS;
    struct buckets *buckets = allocate_for_record(sizeof *buckets + count * sizeof(chain_link));
    if (!buckets)
        return;
    buckets->count = count;
    buckets->outgrown = old;
    for (size_t i = 0; old && i < old->count; i++) {
        for (struct object *object; (object = follow(&old->heads[i]));) {
            point(&old->heads[i], follow(&object->next));
            push(buckets, object);
        }
    }
    atomic_store_explicit(&shard_buckets[index], buckets, memory_order_release);
}

struct object *registry_take_record(enum object_kind kind, const void *handle)
{
    size_t index = shard_of(handle);
    struct shard *shard = &shards[index];
    lock_acquire(&shard->lock);
    make_room(index);
    struct buckets *buckets = LOAD(shard_buckets[index]);
    chain_link *from = buckets ? head_of(buckets, handle) : NULL;
    while (from && follow(from) && LOAD(follow(from)->handle) != handle)
        from = &follow(from)->next;
    if (from && follow(from))
        unlink_object(shard, from);
    struct object *object = shard->spare[kind];
    if (object)
        shard->spare[kind] = follow(&object->next);
    lock_release(&shard->lock);

    if (object && LOAD(object->attachments))
        attachments_free(object);
    /* Readers that pass by look at the first two members. */
    size_t shared = offsetof(struct object, parent);
    if (object)
        memset((char *)object + shared, 0, kinds[kind].size - shared);
    else if (buckets)
        object = allocate_for_record(kinds[kind].size);
    if (object)
        object->kind = (uint8_t)kind;
    return object;
}

static void learn_dispatch_table(const void *handle)
{
    void *table = *(void *const *)handle;
    for (size_t i = 0; table && i < MAX_DISPATCH_TABLES; i++) {
        void *known = LOAD(dispatch_tables[i]);
        if (known == table || (!known && atomic_compare_exchange_strong(&dispatch_tables[i], &known, table)))
            return;
    }
}

void registry_insert(struct object *object, void *handle)
{
    if (object->kind <= OBJECT_EVENT)
        learn_dispatch_table(handle);
    size_t index = shard_of(handle);
    lock_acquire(&shards[index].lock);
    STORE(object->handle, handle);
    push(LOAD(shard_buckets[index]), object);
    shards[index].population++;
    lock_release(&shards[index].lock);
}

void registry_return_record(struct object *object)
{
    struct shard *shard = &shards[shard_of(LOAD(object->handle))];
    lock_acquire(&shard->lock);
    make_spare(shard, object);
    lock_release(&shard->lock);
}

bool registry_resembles_object(const void *handle)
{
    void *table = NULL;
    if (!peek(&table, handle, sizeof table) || !table)
        return false;
    for (size_t i = 0; i < MAX_DISPATCH_TABLES; i++) {
        if (LOAD(dispatch_tables[i]) == table)
            return true;
    }
    return memory_ran_out();
}

/* Another thread may still be creating it. Of the other kinds, only the header is of interest. */
static bool is_unfinished(const struct object *object)
{
    enum object_kind kind = object->kind;
    return (kind == OBJECT_CONTEXT || kind == OBJECT_QUEUE || kind == OBJECT_MEMORY || kind == OBJECT_SVM) &&
           !object->is_complete;
}

struct object **registry_collect(enum object_kind kind, size_t *count)
{
    struct object **found = NULL;
    size_t capacity = 0;
    *count = 0;
    for (size_t index = 0; index < SHARD_COUNT; index++) {
        lock_acquire(&shards[index].lock);
        struct buckets *buckets = LOAD(shard_buckets[index]);
        size_t most = *count + shards[index].population;
        struct object **larger = buckets ? reserve(found, &capacity, most, sizeof(struct object *)) : NULL;
        found = larger ? larger : found;
        for (size_t i = 0; larger && i < buckets->count; i++) {
            for (struct object *object = follow(&buckets->heads[i]); object; object = follow(&object->next)) {
                if (object->kind == kind && !object_is_inherited(object) && !is_unfinished(object) &&
                    object_try_add_dependent(object))
                    found[(*count)++] = object;
            }
        }
        lock_release(&shards[index].lock);
    }
    return found;
}
