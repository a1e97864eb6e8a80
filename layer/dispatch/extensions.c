#include "dispatch/extensions.h"

#include "dispatch/areas.h"
#include "driver/unseen_effects.h"
#include "validate/api/pointer.h"

#include <dlfcn.h>
#include <fnmatch.h>
#include <string.h>

enum { MAX_PLATFORMS = 8 };

static struct wrapping {
    const char *name;
    any_function wrapper;
    _Atomic(any_function) latest; /* for a call whose platform is not known */
    struct {
        _Atomic(struct platform *) platform;
        _Atomic(any_function) function;
    } targets[MAX_PLATFORMS];
} wrappings[EXTENSION_FUNCTION_COUNT] = {
#define NAME(function) {.name = #function},
    WRAPPED_FUNCTIONS(NAME)};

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

void extension_set_wrapper(enum extension_function function, any_function wrapper)
{
    wrappings[function].wrapper = wrapper;
}

any_function extension_function(const struct call *call, enum extension_function function)
{
    struct wrapping *wrapping = &wrappings[function];
    const struct platform *platform = call->context ? call->context->platform : call->platform;
    for (size_t i = 0; platform && i < MAX_PLATFORMS; i++) {
        any_function target = wrapping->targets[i].platform == platform ? wrapping->targets[i].function : NULL;
        if (target)
            return target;
    }
    return wrapping->latest;
}

static bool add_target(struct wrapping *wrapping, struct platform *platform, any_function function)
{
    for (size_t i = 0; platform && i < MAX_PLATFORMS; i++) {
        struct platform *owner = NULL;
        if (atomic_compare_exchange_strong(&wrapping->targets[i].platform, &owner, platform) || owner == platform) {
            wrapping->targets[i].function = function;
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
    if (!address || is_in_loader(address))
        return address;
    for (struct wrapping *wrapping = wrappings; wrapping < wrappings + LENGTH(wrappings); wrapping++) {
        if (strcmp(wrapping->name, name) == 0 && add_target(wrapping, platform, (any_function)address)) {
            wrapping->latest = (any_function)address;
            return (void *)wrapping->wrapper;
        }
    }
    size_t guess = 0;
    while (fnmatch(guesses[guess].pattern, name, 0) != 0 && guess < LENGTH(guesses) - 1)
        guess++;
    unseen_effects_add(guesses[guess].effects);
    return address;
}

static void *CL_API_CALL get_address(const char *func_name)
{
    struct call call = CALL(clGetExtensionFunctionAddress);
    check_string(&call, "func_name", func_name);
    void *address = call.refusal ? NULL : hand_out(NULL, func_name, driver.clGetExtensionFunctionAddress(func_name));
    call_end(&call);
    return address;
}

static void *CL_API_CALL get_address_for_platform(cl_platform_id platform, const char *func_name)
{
    struct call call = CALL(clGetExtensionFunctionAddressForPlatform);
    if (platform)
        CHECK(&call, platform);
    check_string(&call, "func_name", func_name);
    void *address = NULL;
    if (call_may_proceed(&call, SINCE(clGetExtensionFunctionAddressForPlatform)))
        address =
            hand_out(call.platform, func_name, driver.clGetExtensionFunctionAddressForPlatform(platform, func_name));
    call_end(&call);
    return address;
}

void install_extensions(cl_icd_dispatch *table)
{
    table->clGetExtensionFunctionAddress = get_address;
    table->clGetExtensionFunctionAddressForPlatform = get_address_for_platform;
    wrap_command_buffers();
    wrap_semaphores();
}
