/* Makes targets of the specification's profiles, of files, and of devices at hand. */
#include "target/target.h"

#include "base/allocate.h"
#include "base/ascii.h"
#include "base/intern.h"
#include "base/text.h"
#include "driver/driver.h"
#include "report/config/options.h"
#include "target/target_file.h"

#include <string.h>

struct targets targets;

const struct image_word image_access_words[] = {
    {"read", CL_MEM_READ_ONLY}, {"write", CL_MEM_WRITE_ONLY}, {"read_write", CL_MEM_READ_WRITE}, {0}};

const struct image_word image_type_words[] = {{"1d", CL_MEM_OBJECT_IMAGE1D},
                                              {"1d_array", CL_MEM_OBJECT_IMAGE1D_ARRAY},
                                              {"1d_buffer", CL_MEM_OBJECT_IMAGE1D_BUFFER},
                                              {"2d", CL_MEM_OBJECT_IMAGE2D},
                                              {"2d_array", CL_MEM_OBJECT_IMAGE2D_ARRAY},
                                              {"3d", CL_MEM_OBJECT_IMAGE3D},
                                              {0}};

#define RGBA_FORMATS                                                                                        \
    "CL_RGBA/CL_UNORM_INT8 CL_RGBA/CL_UNORM_INT16 CL_RGBA/CL_SIGNED_INT8 CL_RGBA/CL_SIGNED_INT16 "          \
    "CL_RGBA/CL_SIGNED_INT32 CL_RGBA/CL_UNSIGNED_INT8 CL_RGBA/CL_UNSIGNED_INT16 CL_RGBA/CL_UNSIGNED_INT32 " \
    "CL_RGBA/CL_HALF_FLOAT CL_RGBA/CL_FLOAT"

static struct target target_of_profile(enum profile profile)
{
    bool is_full = profile == FULL_PROFILE;
    struct target target = {
        .name = is_full ? FULL_PROFILE_NAME : EMBEDDED_PROFILE_NAME,
        .limits = limits_begin(300),
        .language_versions = "1.0 1.1 1.2 3.0",
        .language_features = is_full ? "__opencl_c_int64" : "",
        .image_formats = is_full ? RGBA_FORMATS " CL_BGRA/CL_UNORM_INT8" : RGBA_FORMATS,
    };
    for (const struct limit *row = limit_table; row->key; row++) {
        for (size_t i = 0; i < limit_length(row); i++)
            limits_set(&target.limits, row, i, row->least[profile]);
    }
    limits_end(&target.limits, "");
    return target;
}

bool targets_load(struct targets *list, const char *name_or_path, problem_printer *print_problem)
{
    if (!names_profile(name_or_path))
        return read_target_file(list, name_or_path, print_problem);
    struct target profile =
        target_of_profile(equal_ignoring_case(name_or_path, FULL_PROFILE_NAME) ? FULL_PROFILE : EMBEDDED_PROFILE);
    return targets_add(list, &profile);
}

bool targets_add(struct targets *list, const struct target *target)
{
    struct target *items = reserve(list->items, &list->capacity, list->count + 1, sizeof *items);
    if (items) {
        list->items = items;
        items[list->count++] = *target;
    }
    return items;
}

void target_derive_language(struct target *target, opencl_version newest_language, bool is_embedded)
{
    static const opencl_version versions[] = {100, 110, 120, 200};
    if (target->limits.version >= 300 || newest_language == UNKNOWN_VERSION)
        return;
    struct text words = {0};
    for (size_t i = 0; i < LENGTH(versions) && versions[i] <= newest_language; i++)
        text_printf(&words, "%s%u.%u", i ? " " : "", VERSION_NUMBERS(versions[i]));
    target->language_versions = intern(text_string(&words));
    text_free(&words);
    text_printf(&words, "%s", is_embedded ? "" : "__opencl_c_int64 ");
    if (newest_language >= 200)
        text_printf(&words, "__opencl_c_generic_address_space __opencl_c_program_scope_global_variables "
                            "__opencl_c_read_write_images __opencl_c_work_group_collective_functions "
                            "__opencl_c_device_enqueue __opencl_c_pipes __opencl_c_atomic_order_acq_rel "
                            "__opencl_c_atomic_order_seq_cst __opencl_c_atomic_scope_device");
    target->language_features = intern(text_string(&words));
    text_free(&words);
}

/* Of a query whose answer is an array of cl_name_version. */
static const char *list_of_query(cl_device_id device, cl_device_info query)
{
    size_t size = 0;
    cl_name_version *entries = driver.clGetDeviceInfo(device, query, 0, NULL, &size) ? NULL : allocate(size + 1, 1);
    size_t count = entries && !driver.clGetDeviceInfo(device, query, size, entries, NULL) ? size / sizeof *entries : 0;
    struct text words = {0};
    for (size_t i = 0; i < count; i++) {
        if (query == CL_DEVICE_OPENCL_C_FEATURES)
            text_printf(&words, "%s ", entries[i].name);
        else
            text_printf(&words, "%u.%u ", CL_VERSION_MAJOR(entries[i].version), CL_VERSION_MINOR(entries[i].version));
    }
    const char *list = entries ? intern(text_string(&words)) : NULL;
    text_free(&words);
    free(entries);
    return list;
}

struct target target_of_device(cl_device_id device, const char *name, const struct limits *limits)
{
    struct target target = {.name = name, .limits = *limits};
    if (limits->version >= 300) {
        target.language_versions = list_of_query(device, CL_DEVICE_OPENCL_C_ALL_VERSIONS);
        target.language_features = list_of_query(device, CL_DEVICE_OPENCL_C_FEATURES);
        return target;
    }
    char *language, *profile;
    QUERY_STRING(language, driver.clGetDeviceInfo, device, CL_DEVICE_OPENCL_C_VERSION);
    QUERY_STRING(profile, driver.clGetDeviceInfo, device, CL_DEVICE_PROFILE);
    target_derive_language(&target, parse_version(language), profile && strcmp(profile, "EMBEDDED_PROFILE") == 0);
    free(language);
    free(profile);
    return target;
}
