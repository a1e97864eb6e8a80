/* Makes a warning of a need that a target does not meet, or a note if the program has asked its device about it. */
#include "validate/advice/shortfall.h"

#include "base/hash.h"
#include "base/relaxed.h"

#include <CL/cl_ext.h>
#include <string.h>

enum { FIRST_QUERY = CL_DEVICE_TYPE, QUERY_COUNT = QUERY_OF_IMAGE_FORMATS + 1 - FIRST_QUERY };

static atomic_bool was_asked[QUERY_COUNT];

void note_device_query(cl_device_info query)
{
    if (query - FIRST_QUERY < QUERY_COUNT)
        STORE(was_asked[query - FIRST_QUERY], true);
}

static bool has_asked(cl_device_info query)
{
    return query - FIRST_QUERY < QUERY_COUNT && LOAD(was_asked[query - FIRST_QUERY]);
}

static bool has_asked_about_extension(const char *words)
{
    bool asked_about_double = has_asked(CL_DEVICE_DOUBLE_FP_CONFIG) ||
                              has_asked(CL_DEVICE_PREFERRED_VECTOR_WIDTH_DOUBLE) ||
                              has_asked(CL_DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE);
    bool asked_about_half = has_asked(CL_DEVICE_HALF_FP_CONFIG) || has_asked(CL_DEVICE_PREFERRED_VECTOR_WIDTH_HALF) ||
                            has_asked(CL_DEVICE_NATIVE_VECTOR_WIDTH_HALF);
    return (*words != '_' && (has_asked(CL_DEVICE_EXTENSIONS) || has_asked(CL_DEVICE_EXTENSIONS_WITH_VERSION))) ||
           (strstr(words, "__opencl_c_") && has_asked(CL_DEVICE_OPENCL_C_FEATURES)) ||
           (may_list(words, "cl_khr_fp64") && asked_about_double) ||
           (may_list(words, "cl_khr_fp16") && asked_about_half);
}

static bool has_asked_about(const struct need *need)
{
    switch (need->kind) {
    case NEED_VERSION:
        return has_asked(CL_DEVICE_VERSION) || has_asked(CL_DEVICE_NUMERIC_VERSION);
    case NEED_LANGUAGE:
        return has_asked(CL_DEVICE_OPENCL_C_VERSION) || has_asked(CL_DEVICE_OPENCL_C_ALL_VERSIONS) ||
               has_asked(CL_DEVICE_VERSION);
    case NEED_EXTENSION:
        return has_asked_about_extension(need->words);
    case NEED_FORMAT:
        return has_asked(QUERY_OF_IMAGE_FORMATS);
    default:
        return has_asked(need->limit == LIMIT(alignment) ? CL_DEVICE_MEM_BASE_ADDR_ALIGN
                                                         : limit_at(need->limit)->query);
    }
}

struct finding *open_shortfall(const struct needer *needer, const struct target *target, const struct need *need,
                               bool may_adapt)
{
    struct call *call = needer->call;
    bool has_queried = has_asked_about(need);
    const uint64_t which[] = {(uint64_t)(target - targets.items), need->kind, need->limit};
    uint64_t variant =
        hash_bytes(which, sizeof which, need->words ? hash_bytes(need->words, strlen(need->words), 0) : 0);
    enum rule rule = has_queried || may_adapt ? RULE_PORTABILITY_MAY_ADAPT : need->rule;
    struct finding *finding =
        finding_open_at(&(struct origin){call->api, call_site(call), needer->kernel}, rule, variant);
    if (!finding)
        return NULL;
    struct text text = {0};
    describe_shortfall(&text, target, need);
    if (needer->kernel)
        finding_message(finding, "kernel '%s' %s", needer->kernel, text_string(&text));
    else
        finding_message(finding, "%s %s", needer->noun, text_string(&text));
    text_free(&text);
    if (has_queried)
        finding_note(finding, "the program has asked its device about this, so it may do otherwise there");
    return finding;
}

void report_shortfalls(const struct needer *needer, const struct needs *needs)
{
    for (const struct target *target = targets.items; target < targets.items + targets.count; target++) {
        for (size_t i = 0; i < needs->count; i++) {
            if (target_falls_short_of(target, needs, i, &needer->present))
                finding_close(open_shortfall(needer, target, &needs->items[i], false));
        }
    }
}
