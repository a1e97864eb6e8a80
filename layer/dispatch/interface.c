/* Takes what a program says about its objects and tests. A handle that the layer does not know is ignored. */
#include "dispatch/interface.h"

#include "base/intern.h"
#include "base/sizes.h"
#include "host/stack/named_site.h"
#include "objects/memory.h"
#include "objects/registry.h"
#include "report/repeat_counter.h"
#include "report/summary.h"
#include "validate/launch/contents.h"

static struct object *find_object(const void *handle)
{
    struct object *object = registry_find(handle);
    return object && object_exists(object) ? object : NULL;
}

static struct memory *find_linear_memory(const void *handle)
{
    struct object *object = find_object(handle);
    struct memory *memory = (struct memory *)object;
    bool is_linear = object && (object->kind == OBJECT_SVM ||
                                (object->kind == OBJECT_MEMORY && memory->type == CL_MEM_OBJECT_BUFFER));
    return is_linear ? memory : NULL;
}

static void name_object(const void *handle, const char *name)
{
    struct object *object = find_object(handle);
    if (object && object->created && name && *name)
        object->created = site_with_result_name(object->created, intern(name));
}

static void set_size_in_use(const void *handle, size_t size)
{
    struct memory *memory = find_linear_memory(handle);
    if (memory)
        STORE(memory->spare, memory->size - size_min(size, memory->size));
}

static void label_test(const char *label)
{
    process_set_test(label ? intern(label) : NULL);
    repeat_counters_start_round();
}

static void count_findings(struct focal_counts *counts)
{
    struct totals totals = summary_so_far();
    *counts = (struct focal_counts){totals.findings[SEVERITY_ERROR], totals.findings[SEVERITY_WARNING],
                                    totals.findings[SEVERITY_NOTE], totals.repeats};
}

static void reuse_memory(const void *handle)
{
    struct memory *memory = find_linear_memory(handle);
    if (!memory || memory != memory->root)
        return;
    memory->object.created = site_capture(&CALLER());
    declare_contents(memory, NULL, NULL);
    set_array_layout(memory, &(struct array_layout){0}, NULL);
}

static void suggest_contents(const void *handle, const struct host_type *array)
{
    struct memory *memory = find_linear_memory(handle);
    if (memory && array && memory == memory->root && memory->type == CL_MEM_OBJECT_BUFFER &&
        !LOAD(memory->content_is_unchecked) && !content_has_type(memory_content(memory)))
        declare_contents(memory, array, memory->object.created);
}

static void allow_any_contents(const void *handle)
{
    struct memory *memory = find_linear_memory(handle);
    if (memory)
        stop_checking_contents(memory);
}

static void set_layout(const void *handle, const struct array_layout *layout)
{
    struct memory *memory = find_linear_memory(handle);
    if (memory)
        set_array_layout(memory, layout, layout->rows || layout->has_gaps ? site_capture(&CALLER()) : NULL);
}

static void check_layout(const void *handle, const struct array_layout *layout)
{
    struct memory *memory = find_linear_memory(handle);
    if (memory && layout->rows)
        check_read_layout(memory, layout, site_capture(&CALLER()));
}

const struct layer_interface layer_interface = {
    .public = {sizeof layer_interface, name_object, set_size_in_use, label_test, count_findings},
    .define_type = define_type,
    .describe_host_data = describe_host_data,
    .reuse_memory = reuse_memory,
    .suggest_contents = suggest_contents,
    .allow_any_contents = allow_any_contents,
    .set_layout = set_layout,
    .check_read_layout = check_layout,
};
