/* The count of hidden references, as an attachment of each object that has any. */
#include "instrument/hidden_references.h"

#include "objects/attachment.h"

struct counter {
    struct attachment attachment;
    atomic_int count;
};

static const struct attachment_kind kind = {sizeof(struct counter), NULL};

void hidden_references_add(struct object *object, int change)
{
    struct counter *counter = change ? attachment_get(object, &kind) : NULL;
    if (counter)
        counter->count += change;
}

unsigned hidden_references(const struct object *object)
{
    const struct counter *counter = attachment_find(object, &kind);
    int count = counter ? counter->count : 0;
    return count > 0 ? (unsigned)count : 0;
}
