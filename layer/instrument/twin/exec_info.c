/* A kernel's execution information, as an attachment. Like the driver's own, it may not be changed during a launch. */
#include "instrument/twin/exec_info.h"

#include "base/allocate.h"
#include "objects/attachment.h"

#include <string.h>

struct exec_info_list {
    struct attachment attachment;
    struct exec_info *first;
    unsigned version;
};

static void dispose(struct attachment *attachment, struct object *kernel)
{
    (void)kernel;
    struct exec_info_list *list = (struct exec_info_list *)attachment;
    for (struct exec_info *info; (info = list->first);) {
        list->first = info->next;
        free(info);
    }
}

static const struct attachment_kind kind = {sizeof(struct exec_info_list), dispose};

void exec_info_record(struct kernel *kernel, cl_kernel_exec_info name, size_t size, const void *value)
{
    struct exec_info_list *list = attachment_get(&kernel->object, &kind);
    struct exec_info *info = list ? allocate(1, sizeof *info + size) : NULL;
    if (!info)
        return;
    info->name = name;
    info->size = size;
    if (size && value)
        memcpy(info->value, value, size);

    lock_acquire(&kernel->object.lock);
    struct exec_info **link = &list->first;
    while (*link && (*link)->name != name)
        link = &(*link)->next;
    struct exec_info *replaced = *link;
    info->next = replaced ? replaced->next : NULL;
    *link = info;
    list->version++;
    lock_release(&kernel->object.lock);
    free(replaced);
}

void exec_info_copy(struct kernel *clone, const struct kernel *original)
{
    for (const struct exec_info *info = exec_info_first(original); info; info = info->next)
        exec_info_record(clone, info->name, info->size, info->value);
}

const struct exec_info *exec_info_first(const struct kernel *kernel)
{
    const struct exec_info_list *list = attachment_find(&kernel->object, &kind);
    return list ? list->first : NULL;
}

unsigned exec_info_version(const struct kernel *kernel)
{
    const struct exec_info_list *list = attachment_find(&kernel->object, &kind);
    return list ? list->version : 0;
}
