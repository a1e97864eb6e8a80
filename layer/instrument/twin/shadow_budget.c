/* Counts, for each context, the bytes of the program's memory and of the shadows. */
#include "instrument/twin/shadow_budget.h"

#include "instrument/fill.h"
#include "objects/attachment.h"

struct budget {
    struct attachment attachment;
    atomic_size_t program_bytes, shadow_bytes;
};

struct counted_memory {
    struct attachment attachment;
    size_t bytes;
};

static const struct attachment_kind budget_kind = {sizeof(struct budget), NULL};

static void uncount(struct attachment *attachment, struct object *object)
{
    struct budget *budget = attachment_find(&object->context->object, &budget_kind);
    budget->program_bytes -= ((struct counted_memory *)attachment)->bytes;
}

static const struct attachment_kind counted_kind = {sizeof(struct counted_memory), uncount};

static bool fits(const struct context *context, const struct budget *budget, size_t bytes)
{
    size_t wanted = size_add(budget->program_bytes, size_multiply(2, size_add(budget->shadow_bytes, bytes)));
    for (size_t i = 0; i < context->device_count; i++) {
        const struct limits *limits = &context->devices[i]->limits;
        if (wanted > limits->global_memory || bytes > limits->allocation)
            return false;
    }
    return true;
}

bool shadow_budget_take(struct context *context, size_t bytes)
{
    struct budget *budget = attachment_get(&context->object, &budget_kind);
    if (!budget || bytes > LARGEST_FILLED_BUFFER || !fits(context, budget, bytes))
        return false;
    budget->shadow_bytes += bytes;
    return true;
}

void shadow_budget_give_back(struct context *context, size_t bytes)
{
    ((struct budget *)attachment_find(&context->object, &budget_kind))->shadow_bytes -= bytes;
}

bool shadow_budget_count(struct memory *root)
{
    struct context *context = root->object.context;
    struct budget *budget = context ? attachment_get(&context->object, &budget_kind) : NULL;
    struct counted_memory *counted = budget ? attachment_get(&root->object, &counted_kind) : NULL;
    if (!counted)
        return true;
    counted->bytes = root->size;
    budget->program_bytes += root->size;
    return fits(context, budget, 0);
}
