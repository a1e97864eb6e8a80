/* The list of an object's attachments. It only grows, so reading it takes no lock. */
#include "objects/attachment.h"

#include "base/allocate.h"

/* The feature may have changed the object already, and would have no way to hide that without its state. */
static struct attachment *create(const struct attachment_kind *kind)
{
    struct attachment *attachment = allocate(1, kind->size);
    if (!attachment && (attachment = allocate_in_emergency(kind->size)))
        attachment->is_from_emergency_store = true;
    if (attachment)
        attachment->kind = kind;
    return attachment;
}

static void destroy(struct attachment *attachment)
{
    if (attachment && !attachment->is_from_emergency_store)
        free(attachment);
}

void *attachment_get(struct object *object, const struct attachment_kind *kind)
{
    struct attachment *created = NULL;
    for (;;) {
        struct attachment *first = object->attachments, *found = attachment_find(object, kind);
        if (found) {
            destroy(created);
            return found;
        }
        if (!created && !(created = create(kind)))
            return NULL;
        created->next = first;
        if (atomic_compare_exchange_strong(&object->attachments, &first, created))
            return created;
    }
}

void attachments_dispose(struct object *object)
{
    for (struct attachment *attachment = object->attachments; attachment; attachment = attachment->next) {
        if (attachment->kind->dispose)
            attachment->kind->dispose(attachment, object);
    }
}

void attachments_free(struct object *object)
{
    for (struct attachment *attachment = LOAD(object->attachments), *next; attachment; attachment = next) {
        next = attachment->next;
        destroy(attachment);
    }
}
