/* Sets the variables that load the layer, the heap tracker and a loader into the program. */
#include "run/environment.h"

#include "message.h"
#include "report/output/descriptor.h"
#include "report/output/process.h"
#include "report/output/supervisor.h"
#include "system/drivers.h"
#include "system/loader.h"
#include "system/scratch.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void join(const char *variable, const char *first, const char *second)
{
    first = first ? first : "";
    second = second ? second : "";
    char *value = format_string("%s%s%s", first, *first && *second ? ":" : "", second);
    setenv(variable, value, true);
    free(value);
}

static void prepend(const char *variable, const char *item)
{
    join(variable, item, getenv(variable));
}

/* Lists of libraries cannot quote, so an awkward path is replaced with a link. To be freed. */
static char *listable(const char *library, const char *separators, const char *scratch)
{
    return strpbrk(library, separators) ? scratch_link(scratch, basename(library), library)
                                        : format_string("%s", library);
}

/* Last is nearest to the program, where the layer sees its calls before another layer has changed them. */
void environment_add_layer(const char *layer, const char *scratch)
{
    const char *inherited = getenv("OPENCL_LAYERS");
    char *others = format_string("%s", inherited ? inherited : "");
    struct text kept = {0};
    for (char *rest = others; rest;) {
        const char *other = strsep(&rest, ":");
        if (*other && strcmp(basename(other), basename(layer)) != 0)
            text_printf(&kept, "%s%s", kept.length ? ":" : "", other);
    }
    char *path = listable(layer, ":", scratch);
    join("OPENCL_LAYERS", kept.bytes, path);
    join(RUN_LAYERS_VARIABLE, kept.bytes, path);
    free(path);
    text_free(&kept);
    free(others);
}

void environment_preload(const char *library, const char *scratch)
{
    char *path = listable(library, ": ", scratch);
    prepend("LD_PRELOAD", path);
    /* AddressSanitizer refuses to start unless it is the first library. */
    prepend("ASAN_OPTIONS", "verify_asan_link_order=0");
    free(path);
}

/* The program must get the platforms that it would have had, in the same order. Left alone, ocl-icd would sort them,
 * and ignore the list of drivers that containers often give. */
static void keep_platforms(const char *scratch)
{
    setenv("OCL_ICD_PLATFORM_SORT", "none", false);
    if (!getenv(DRIVER_LIST_VARIABLE))
        return;
    struct driver_list drivers = drivers_registered();
    drivers_remove_duplicates(&drivers);
    drivers_select(drivers.entries, drivers.count, scratch);
    drivers_free(&drivers);
}

/* Preloading wins over a program's own search path; the links serve those that open the loader by its other name. */
void environment_use_loader(const char *loader, const char *scratch)
{
    char *link = scratch_link(scratch, LOADER_SONAME, loader);
    free(scratch_link(scratch, LOADER_LINK_NAME, loader));
    prepend("LD_LIBRARY_PATH", scratch);
    environment_preload(strpbrk(loader, ": ") ? link : loader, scratch);
    free(link);
    keep_platforms(scratch);
}

void environment_add_options(const char *options)
{
    if (*options)
        join("FOCAL_OPTIONS", getenv("FOCAL_OPTIONS"), options);
}

void environment_add_log(const char *path)
{
    prepend(RUN_LOGS_VARIABLE, path);
    char *identity = format_string("%" PRIu64, descriptor_identity(STDERR_FILENO));
    setenv(RUN_STDERR_VARIABLE, identity, true);
    free(identity);
    char *pid = format_string("%ld", (long)getpid());
    setenv(RUN_PID_VARIABLE, pid, false);
    free(pid);
}
