/* Hands out the functions of extensions, and remembers those of the drivers behind them. */
#include "dispatch/extensions.h"

#include "dispatch/entry_points.h"
#include "dispatch/handlers.h"
#include "dispatch/interface.h"
#include "driver/unseen_effects.h"
#include "validate/api/pointer.h"

#include <dlfcn.h>
#include <fnmatch.h>
#include <string.h>

enum { MAX_PLATFORMS = 8 };

/* What the drivers have for one row. */
static struct driver_functions {
    _Atomic(any_function) latest; /* for a call whose platform is not known */
    struct {
        _Atomic(struct platform *) platform;
        _Atomic(any_function) function;
    } targets[MAX_PLATFORMS];
} driver_functions[ENTRY_COUNT - CORE_ENTRY_COUNT];

/* What a function that the layer does not wrap could do, going by its name. The first match counts. */
static const struct {
    const char *pattern;
    unsigned effects;
} guesses[] = {
    {"clGetSemaphoreHandle*", UNSEEN_ORDER}, /* another API can then wait for it */
    {"clGet*Pointer*", UNSEEN_POINTERS},
    {"clGet*", 0},
    {"clIcd*", 0},
    {"clCommand*KHR", 0},
    {"clUpdateMutableCommandsKHR", 0},
    {"clSetContentSizeBufferPoCL", 0},
    {"clSetProgram*", 0},
    {"clRetain*", UNSEEN_REFERENCES},
    {"clRelease*", UNSEEN_REFERENCES},
    {"clSetKernel*", UNSEEN_ARGUMENTS | UNSEEN_POINTERS},
    {"clCreate*", UNSEEN_OBJECTS},
    {"clImport*", UNSEEN_OBJECTS},
    {"cl*Alloc*", UNSEEN_POINTERS},
    {"clSVMFree*", UNSEEN_POINTERS},
    {"clEnqueue*", UNSEEN_EVERYTHING & ~(UNSEEN_ARGUMENTS | UNSEEN_REFERENCES)},
    {"*", UNSEEN_EVERYTHING},
};

any_function extension_function(const struct call *call)
{
    struct driver_functions *known = &driver_functions[call->row->id - CORE_ENTRY_COUNT];
    const struct platform *platform = call->context ? call->context->platform : call->platform;
    for (size_t i = 0; platform && i < MAX_PLATFORMS; i++) {
        any_function target = known->targets[i].platform == platform ? known->targets[i].function : NULL;
        if (target)
            return target;
    }
    return known->latest;
}

static bool add_target(struct driver_functions *known, struct platform *platform, any_function function)
{
    for (size_t i = 0; platform && i < MAX_PLATFORMS; i++) {
        struct platform *owner = NULL;
        if (atomic_compare_exchange_strong(&known->targets[i].platform, &owner, platform) || owner == platform) {
            known->targets[i].function = function;
            return true;
        }
    }
    return !platform;
}

/* For the extensions in the dispatch table, loaders hand out their own entry points, which come through the layer. */
static bool is_in_loader(void *address)
{
    Dl_info info;
    const char *name = dladdr(address, &info) && info.dli_fname ? strrchr(info.dli_fname, '/') : NULL;
    return name && strncmp(name, "/libOpenCL", strlen("/libOpenCL")) == 0;
}

static void *hand_out(struct platform *platform, const char *name, void *address)
{
    if (!address || !name || is_in_loader(address))
        return address;
    for (size_t id = CORE_ENTRY_COUNT; id < ENTRY_COUNT; id++) {
        struct driver_functions *known = &driver_functions[id - CORE_ENTRY_COUNT];
        if (strcmp(entry_rows[id].name, name) == 0 && add_target(known, platform, (any_function)address)) {
            known->latest = (any_function)address;
            return (void *)entry_points[id].function;
        }
    }
    size_t guess = 0;
    while (fnmatch(guesses[guess].pattern, name, 0) != 0 && guess < LENGTH(guesses) - 1)
        guess++;
    unseen_effects_add_function(guesses[guess].effects, name);
    return address;
}

void get_function_address(struct call *call, const char *name)
{
    check_string(call, "func_name", name);
    forward(call);
    if (!call->is_invalid && name && strcmp(name, FOCAL_INTERFACE_NAME) == 0)
        call->result = (void *)&layer_interface;
    else
        call->result = hand_out(call->platform, name, call->result);
}
