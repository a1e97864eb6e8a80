/* Plays the loader: the layer's entry points, and the dispatch table that it hands back. */
#include "base/macros.h"

#include <CL/cl_layer.h>
#include <dlfcn.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

typedef void (*entry)(void);
typedef cl_int initialiser(cl_uint, const entry *, cl_uint *, const entry **);

#define INDEX(function) (offsetof(cl_icd_dispatch, function) / sizeof(entry))
enum { KNOWN = sizeof(cl_icd_dispatch) / sizeof(entry), LONGEST = KNOWN + 10 };

static const struct {
    size_t first, last;
    const char *reason;
} passed_through[] = {
    {INDEX(clUnloadCompiler), INDEX(clUnloadCompiler), "it has no parameters and cannot fail"},
    {INDEX(clGetDeviceIDsFromD3D10KHR), INDEX(clEnqueueReleaseD3D10ObjectsKHR), "only on Windows"},
    {INDEX(clGetDeviceIDsFromD3D11KHR), INDEX(clEnqueueReleaseDX9MediaSurfacesKHR), "only on Windows"},
};

static void *layer;

static void *function_named(const char *name)
{
    void *function = dlsym(layer, name);
    assert_non_null(function);
    return function;
}

static cl_int initialise(cl_uint count, const entry *target, cl_uint *own_count, const entry **own)
{
    return ((initialiser *)function_named("clInitLayer"))(count, target, own_count, own);
}

static cl_int initialise_with_properties(cl_uint count, const entry *target, cl_uint *own_count, const entry **own)
{
    cl_int (*function)(cl_uint, const entry *, cl_uint *, const entry **, const cl_properties *) =
        function_named("clInitLayerWithProperties");
    return function(count, target, own_count, own, (const cl_properties[]){0});
}

/* Each entry is a different address that must not be called. On the heap, where a sanitizer sees a read past it. */
static entry *new_table(size_t count)
{
    static const char marks[LONGEST];
    entry *table = calloc(count, sizeof *table);
    for (size_t i = 0; i < count; i++)
        table[i] = (entry)(uintptr_t)&marks[i];
    return table;
}

static void information(void **state)
{
    (void)state;
    cl_int (*get)(cl_layer_info, size_t, void *, size_t *) = function_named("clGetLayerInfo");
    cl_layer_api_version version = 0;
    char name[64];
    size_t size = 0;
    assert_int_equal(get(CL_LAYER_API_VERSION, sizeof version, &version, NULL), CL_SUCCESS);
    assert_int_equal(version, CL_LAYER_API_VERSION_100);
    assert_int_equal(get(CL_LAYER_NAME, 0, NULL, &size), CL_SUCCESS);
    assert_int_equal(size, sizeof "Focal " FOCAL_VERSION);
    assert_int_equal(get(CL_LAYER_NAME, size, name, NULL), CL_SUCCESS);
    assert_string_equal(name, "Focal " FOCAL_VERSION);
    assert_true(get(CL_LAYER_NAME, size - 1, name, NULL) == CL_INVALID_VALUE);
    assert_true(get(0, sizeof name, name, NULL) == CL_INVALID_VALUE);
}

static void shorter_and_longer_tables(void **state)
{
    (void)state;
    static initialiser *const initialisers[] = {initialise, initialise_with_properties};
    static const cl_uint lengths[] = {INDEX(clSetEventCallback), INDEX(clCloneKernel), KNOWN, KNOWN + 1, LONGEST};
    for (size_t i = 0; i < LENGTH(initialisers) * LENGTH(lengths); i++) {
        cl_uint length = lengths[i % LENGTH(lengths)], count = 0;
        entry *target = new_table(length);
        const entry *own = NULL;
        assert_int_equal(initialisers[i / LENGTH(lengths)](length, target, &count, &own), CL_SUCCESS);
        assert_int_equal(count, length < KNOWN ? length : KNOWN);
        assert_true(own[INDEX(clSetKernelArg)] != target[INDEX(clSetKernelArg)]);
        for (size_t index = 0; index < KNOWN; index++)
            assert_int_equal(own[index] != NULL, index < count);
        free(target);
        assert_int_equal(((cl_int(*)(void))function_named("clDeinitLayer"))(), CL_SUCCESS);
    }
}

static void empty_entries_stay_empty(void **state)
{
    (void)state;
    entry *target = new_table(KNOWN);
    const entry *own = NULL;
    target[INDEX(clCloneKernel)] = NULL;
    assert_int_equal(initialise(KNOWN, target, &(cl_uint){0}, &own), CL_SUCCESS);
    assert_true(own[INDEX(clCloneKernel)] == NULL);
    free(target);
}

static void bad_arguments(void **state)
{
    (void)state;
    entry *target = new_table(KNOWN);
    const entry *own = NULL;
    cl_uint count = 0;
    assert_true(initialise(KNOWN, NULL, &count, &own) == CL_INVALID_VALUE);
    assert_true(initialise(KNOWN, target, NULL, &own) == CL_INVALID_VALUE);
    assert_true(initialise(KNOWN, target, &count, NULL) == CL_INVALID_VALUE);
    free(target);
}

static const char *name_of(size_t index)
{
#define ENTRY(function, ...) [INDEX(function)] = #function,
#define ENTRY_AS ENTRY
#define EXTENSION(...)
#define EXTENSION_AS(...)
    static const char *const names[KNOWN] = {
#include "fake_driver/entries.def"
    };
    return names[index] ? names[index] : "a function that the tests do not know";
}

static void every_entry_is_accounted_for(void **state)
{
    (void)state;
    entry *target = new_table(KNOWN);
    const entry *own = NULL;
    size_t mistakes = 0;
    assert_int_equal(initialise(KNOWN, target, &(cl_uint){0}, &own), CL_SUCCESS);
    for (size_t index = 0; index < KNOWN; index++) {
        const char *reason = NULL;
        for (size_t i = 0; i < LENGTH(passed_through); i++)
            reason =
                passed_through[i].first <= index && index <= passed_through[i].last ? passed_through[i].reason : reason;
        bool is_intercepted = own[index] != target[index];
        if (is_intercepted == (reason != NULL)) {
            print_error("entry %zu, %s, is %s\n", index, name_of(index),
                        reason ? "intercepted although it is listed" : "neither intercepted nor listed");
            mistakes++;
        }
    }
    free(target);
    assert_int_equal(mistakes, 0);
}

int main(void)
{
    static const struct CMUnitTest tests[] = {
        cmocka_unit_test(information), cmocka_unit_test(shorter_and_longer_tables),
        cmocka_unit_test(empty_entries_stay_empty), cmocka_unit_test(bad_arguments),
        cmocka_unit_test(every_entry_is_accounted_for)};
    layer = dlopen(LAYER, RTLD_NOW);
    if (!layer) {
        print_error("%s\n", dlerror());
        return EXIT_FAILURE;
    }
    return cmocka_run_group_tests(tests, NULL, NULL);
}
