/* Gathers a kernel's allocations from its arguments and its execution information. */
#include "instrument/twin/allocations.h"

#include "base/allocate.h"
#include "instrument/twin/exec_info.h"
#include "objects/registry.h"
#include "objects/svm.h"

#include <CL/cl_ext.h>
#include <string.h>

static void add(struct allocation_list *list, struct memory *memory)
{
    if (!memory || memory->object.kind != OBJECT_SVM)
        return;
    struct memory **items = reserve((void *)list->items, &list->capacity, list->count + 1, sizeof(struct memory *));
    list->items = items ? items : list->items;
    if (items && object_try_add_dependent(&memory->object))
        items[list->count++] = memory;
}

static void add_pointers(struct allocation_list *list, const struct exec_info *info)
{
    for (size_t at = 0; at + sizeof(void *) <= info->size; at += sizeof(void *)) {
        void *pointer;
        memcpy((void *)&pointer, info->value + at, sizeof pointer);
        add(list, svm_find(pointer));
    }
}

static void add_all(struct allocation_list *list, const struct context *context)
{
    size_t count = 0;
    struct object **all = registry_collect(OBJECT_SVM, &count);
    for (size_t i = 0; i < count; i++) {
        if (all[i]->context == context && object_is_referenced(all[i]))
            add(list, (struct memory *)all[i]);
        object_remove_dependent(all[i]);
    }
    free((void *)all);
}

static bool allows_any_allocation(const struct exec_info *info)
{
    bool is_switch = info->name == CL_KERNEL_EXEC_INFO_SVM_FINE_GRAIN_SYSTEM ||
                     info->name == CL_KERNEL_EXEC_INFO_INDIRECT_HOST_ACCESS_INTEL ||
                     info->name == CL_KERNEL_EXEC_INFO_INDIRECT_DEVICE_ACCESS_INTEL ||
                     info->name == CL_KERNEL_EXEC_INFO_INDIRECT_SHARED_ACCESS_INTEL;
    return is_switch && info->size == sizeof(cl_bool) && memcmp(info->value, &(cl_bool){CL_FALSE}, info->size) != 0;
}

static int by_address(const void *a, const void *b)
{
    uintptr_t first = (uintptr_t)LOAD((*(struct memory *const *)a)->object.handle);
    uintptr_t second = (uintptr_t)LOAD((*(struct memory *const *)b)->object.handle);
    return (first > second) - (first < second);
}

static void sort_without_repeats(struct allocation_list *list)
{
    if (!list->count)
        return;
    qsort((void *)list->items, list->count, sizeof(struct memory *), by_address);
    size_t count = 1;
    for (size_t i = 1; i < list->count; i++) {
        if (list->items[i] == list->items[count - 1])
            object_remove_dependent(&list->items[i]->object);
        else
            list->items[count++] = list->items[i];
    }
    list->count = count;
}

struct allocation_list reachable_allocations(const struct kernel *kernel)
{
    struct allocation_list list = {0};
    bool reaches_all = false;
    for (cl_uint i = 0; i < kernel->signature->count; i++)
        add(&list, argument_memory(&kernel->arguments[i]));
    for (const struct exec_info *info = exec_info_first(kernel); info; info = info->next) {
        if (info->name == CL_KERNEL_EXEC_INFO_SVM_PTRS || info->name == CL_KERNEL_EXEC_INFO_USM_PTRS_INTEL)
            add_pointers(&list, info);
        reaches_all |= allows_any_allocation(info);
    }
    if (reaches_all)
        add_all(&list, kernel->object.context);
    sort_without_repeats(&list);
    return list;
}

void allocation_list_free(struct allocation_list *list)
{
    for (size_t i = 0; i < list->count; i++)
        object_remove_dependent(&list->items[i]->object);
    free((void *)list->items);
}
