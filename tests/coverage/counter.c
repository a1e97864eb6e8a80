/* A layer that goes above Focal, and adds a line to the log for each call that fails. See `measure`. */
#include <CL/cl_icd.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static cl_icd_dispatch below, own;
static int log_file = -1;

/* What Focal has found in the call lies between `start` and this line. */
static void count(const char *api, cl_int status, off_t start)
{
    if (status != CL_SUCCESS)
        dprintf(log_file, "{\"rejected\":\"%s\",\"status\":%d,\"start\":%lld}\n", api, status, (long long)start);
}

/* Every parameter in OpenCL is passed like a pointer, and no function has more than 14. */
typedef void *word;
#define PARAMETERS \
    word a, word b, word c, word d, word e, word f, word g, word h, word i, word j, word k, word l, word m, word n

/* `errcode_position` counts from 1, and is 0 if the function returns its status. */
static word forward(const char *api, void (*function)(void), int errcode_position, word *arguments)
{
    cl_int own_status = CL_SUCCESS, *status = &own_status;
    if (errcode_position && arguments[errcode_position - 1])
        status = arguments[errcode_position - 1];
    else if (errcode_position)
        arguments[errcode_position - 1] = status;
    off_t start = lseek(log_file, 0, SEEK_END);
    const word *a = arguments;
    word result = ((word(*)(PARAMETERS))function)(a[0], a[1], a[2], a[3], a[4], a[5], a[6], a[7], a[8], a[9], a[10],
                                                  a[11], a[12], a[13]);
    count(api, errcode_position ? *status : (cl_int)(intptr_t)result, start);
    return result;
}

/* The shapes of entries.def. */
enum { POINTER = -1, STATUS, CREATOR_2 = 2, CREATOR_3, CREATOR_4, CREATOR_5, CREATOR_6, CREATOR_7, CREATOR_8 };
enum { CREATOR_9 = 9, CREATOR_10, CREATOR_12 = 12 };

#define EXTENSION(...)
#define EXTENSION_AS(...)
#define ENTRY_AS(name, version, shape, implementation) ENTRY(name, version, shape)
#define ENTRY(name, version, shape)                                                                                   \
    static word count_##name(PARAMETERS)                                                                              \
    {                                                                                                                 \
        return forward(#name, (void (*)(void))below.name, shape, (word[]){a, b, c, d, e, f, g, h, i, j, k, l, m, n}); \
    }
#include "fake_driver/entries.def"
#undef ENTRY

static const struct entry {
    size_t offset;
    int shape;
    word (*counter)(PARAMETERS);
} entries[] = {
#define ENTRY(name, version, shape) {offsetof(cl_icd_dispatch, name), shape, count_##name},
#include "fake_driver/entries.def"
};

cl_int clInitLayer(cl_uint count, const cl_icd_dispatch *target, cl_uint *count_ret, const cl_icd_dispatch **table)
{
    const char *path = getenv("REJECTION_LOG");
    *count_ret = sizeof own / sizeof(word);
    if (!path || count < *count_ret || (log_file = open(path, O_WRONLY | O_APPEND | O_CLOEXEC)) < 0)
        return CL_INVALID_VALUE;
    own = below = *target;
    for (size_t i = 0; i < sizeof entries / sizeof *entries; i++) {
        if (entries[i].shape != POINTER)
            memcpy((char *)&own + entries[i].offset, &entries[i].counter, sizeof entries[i].counter);
    }
    own.clSVMFree = below.clSVMFree; /* it returns nothing */
    *table = &own;
    return CL_SUCCESS;
}

cl_int clInitLayerWithProperties(cl_uint count, const cl_icd_dispatch *target, cl_uint *count_ret,
                                 const cl_icd_dispatch **table, const cl_properties *properties)
{
    (void)properties;
    return clInitLayer(count, target, count_ret, table);
}
