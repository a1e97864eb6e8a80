/* Each allocation is a block of its own, so that a sanitizer sees its ends. */
#include "base/arena.h"

#include "base/allocate.h"
#include "base/sizes.h"

struct arena_block {
    struct arena_block *older;
    max_align_t bytes[];
};

void *arena_allocate(struct arena *arena, size_t count, size_t size)
{
    struct arena_block *block = allocate(1, size_add(sizeof *block, size_multiply(count, size)));
    if (!block)
        return NULL;
    block->older = arena->newest;
    arena->newest = block;
    return block->bytes;
}

void arena_free(struct arena *arena)
{
    for (struct arena_block *older; arena->newest; arena->newest = older) {
        older = arena->newest->older;
        free(arena->newest);
    }
}
