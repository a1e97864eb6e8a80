/* It is run by the layer's own code, so that what works here works there. */
#include "system/frontend.h"

#include "json.h"
#include "message.h"
#include "source/translate.h"
#include "system/installation.h"
#include "system/isolate.h"

#include <stdlib.h>

static json_t *read_small_kernel(const void *unused)
{
    (void)unused;
    use_own_frontend();
    char *path = find_own_library(FRONTEND_NAME);
    if (!path)
        return problem_object(FRONTEND_NAME " is missing");
    struct translation *translation =
        checked(translate_without_driver("kernel void k(global float4 *a) { a[get_global_id(0)] = FLT_MAX; }"));
    json_t *result = translation->failure
                         ? problem_object("%s", translation->detail ? translation->detail : translation->failure)
                         : json_pack("{so}", "path", plain_json_string(path));
    translation_drop(translation);
    free(path);
    return result;
}

json_t *try_frontend(void)
{
    return isolate(read_small_kernel, NULL);
}
