/* Recognises drivers, to give each its quirks. */
#include "driver/quirks.h"

#include "base/macros.h"

#include <fnmatch.h>
#include <string.h>

enum { POCL = 1 << 0, NVIDIA = 1 << 1, INTEL_GPU = 1 << 2, RUSTICL = 1 << 3, AMD = 1 << 4, INTEL_CPU = 1 << 5 };
enum { POCL_AFTER_3 = 1 << 6 };

static unsigned recognise(const char *name)
{
    static const struct {
        const char *pattern;
        unsigned driver;
    } known[] = {
        {"*Portable Computing Language*", POCL},       {"*NVIDIA*", NVIDIA},
        {"*Intel(R) OpenCL*Graphics*", INTEL_GPU},     {"*rusticl*", RUSTICL},
        {"AMD Accelerated Parallel Processing*", AMD}, {"Intel(R) OpenCL", INTEL_CPU},
    };
    for (size_t i = 0; i < LENGTH(known); i++) {
        if (fnmatch(known[i].pattern, name, 0) == 0)
            return known[i].driver;
    }
    return 0;
}

struct quirks quirks_of_platform(const char *name, const char *version)
{
    unsigned recognised = recognise(name);
    if (recognised == POCL && fnmatch("*[Pp]o[Cc][Ll] [0-3].*", version, 0) != 0)
        recognised |= POCL_AFTER_3;
    return (struct quirks){
#define QUIRK(quirk, drivers, reason) .quirk = recognised & (drivers),
#include "driver/quirks.def"
#undef QUIRK
    };
}

const char *name_as_written(const struct quirks *quirks, const char *name)
{
    static const char prefix[] = "_cl_";
    return quirks->renames_built_in_names && strncmp(name, prefix, strlen(prefix)) == 0 ? name + strlen(prefix) : name;
}
