/* Tries to load a layer's library, in a process of its own. */
#include "system/layer.h"

#include "json.h"
#include "message.h"
#include "system/isolate.h"

#include <dlfcn.h>

static json_t *try_layer(const void *path)
{
    void *library = dlopen(path, RTLD_NOW);
    return library && dlsym(library, "clGetLayerInfo") ? json_object() : problem_object("%s", dlerror());
}

char *layer_problem(const char *path)
{
    json_t *result = isolate(try_layer, path);
    const char *problem = member_string(result, "problem");
    char *copy = problem ? format_string("%s", problem) : NULL;
    json_decref(result);
    return copy;
}
