/* What a program can tell Focal, and ask of it. For C and C++.
 *
 * There is no library to link but OpenCL itself, and without the layer these functions do nothing. The first call
 * starts the OpenCL loader, as any OpenCL call does. All may be called from any thread. */
#ifndef FOCAL_H
#define FOCAL_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Of this process. Suppressed findings do not count. */
struct focal_counts {
    uint64_t errors, warnings, notes;
    uint64_t repeats; /* of any of those, which were counted and not shown */
};

/* How the functions below reach the layer. Members are only ever added, at the end. */
struct focal_interface {
    size_t size;
    void (*name_object)(const void *object, const char *name);
    void (*set_size_in_use)(const void *memory, size_t size);
    void (*label_test)(const char *label);
    void (*count_findings)(struct focal_counts *counts);
};

/* The layer answers to this name in clGetExtensionFunctionAddress. */
#define FOCAL_INTERFACE_NAME "clInterfaceFOCAL"

#ifdef __cplusplus
}
#endif

#ifdef __linux__
#include <CL/cl.h>

/* The function's successor needs a platform, and the layer belongs to none. */
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
static inline const struct focal_interface *focal_find_layer(void)
{
    static const struct focal_interface absent = {0, NULL, NULL, NULL, NULL};
    static const struct focal_interface *known;
    const struct focal_interface *layer = __atomic_load_n(&known, __ATOMIC_ACQUIRE);
    if (!layer) {
        layer = (const struct focal_interface *)clGetExtensionFunctionAddress(FOCAL_INTERFACE_NAME);
        layer = layer ? layer : &absent;
        __atomic_store_n(&known, layer, __ATOMIC_RELEASE);
    }
    return layer->size ? layer : NULL;
}
#pragma GCC diagnostic pop
#else
static inline const struct focal_interface *focal_find_layer(void)
{
    return NULL;
}
#endif

/* Whether the layer is checking this process. */
static inline int focal_is_active(void)
{
    return focal_find_layer() != NULL;
}

/* Findings call the object by this name, which is copied. `object` is any OpenCL handle or the start of an SVM
 * allocation. Name it before other threads use it. */
static inline void focal_name_object(const void *object, const char *name)
{
    const struct focal_interface *layer = focal_find_layer();
    if (layer)
        layer->name_object(object, name);
}

/* For a pool: only the first `size` bytes of the buffer or SVM allocation belong to its present user. Kernels, reads,
 * writes and maps are checked against that size until the next call. SIZE_MAX stands for all of it. */
static inline void focal_set_size_in_use(const void *memory, size_t size)
{
    const struct focal_interface *layer = focal_find_layer();
    if (layer)
        layer->set_size_in_use(memory, size);
}

/* Starts a test, or ends one if `label` is NULL. Findings name the test, and one that an earlier test has had is shown
 * and counted again. */
static inline void focal_label_test(const char *label)
{
    const struct focal_interface *layer = focal_find_layer();
    if (layer)
        layer->label_test(label);
}

/* The findings so far. Those inside a kernel come once the program has waited for it. */
static inline struct focal_counts focal_count_findings(void)
{
    const struct focal_interface *layer = focal_find_layer();
    struct focal_counts counts = {0, 0, 0, 0};
    if (layer)
        layer->count_findings(&counts);
    return counts;
}

#endif
