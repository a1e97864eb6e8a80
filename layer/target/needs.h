/* What a call or a kernel needs of a device, as data, so that it can be held against any target. */
#pragma once

#include "base/text.h"
#include "objects/signature.h"
#include "report/rules/rules.h"
#include "target/target.h"

enum need_kind {
    NEED_AMOUNT,    /* `limit` is at least `amount` */
    NEED_MULTIPLE,  /* `amount` is a multiple of `limit` */
    NEED_FLAG,      /* `limit` has the bit `amount`, or is not 0 if `amount` is 0 */
    NEED_VERSION,   /* of the API: `amount` or later */
    NEED_LANGUAGE,  /* the version of OpenCL C in `words` */
    NEED_EXTENSION, /* one of the extensions or features in `words` */
    NEED_FORMAT,    /* one of the image formats in `words` */
};

struct need {
    enum rule rule;
    enum need_kind kind;
    size_t limit; /* LIMIT(member) */
    uint64_t amount;
    const char *words;
    const char *before, *after; /* describe it. If there is an `after`, the amount stands between them */
    bool is_detail;             /* of the need before it: not worth telling if that one is not met either */
};

#define LIMIT(member) offsetof(struct limits, member)

enum { MAX_NEEDS = 16 };

struct needs {
    size_t count;
    struct need items[MAX_NEEDS];
};

static inline void needs_add(struct needs *needs, struct need need)
{
    if (needs->count < MAX_NEEDS)
        needs->items[needs->count++] = need;
}

/* `limits` may be NULL. `group` has three sizes, or is NULL for the one that the kernel requires, if any. */
void add_kernel_needs(struct needs *needs, const struct signature *signature, const struct kernel_limits *limits,
                      const size_t *group, size_t local_arguments);

/* False if the options name no version of OpenCL C. The need refers to `version`. */
bool need_of_options(const char *options, struct need *need, char version[static sizeof "1.2"]);
struct need need_of_feature(const struct feature_use *use);

/* The device that the program runs on. */
struct present_device {
    const struct device *device;
    bool lists_format; /* for a NEED_FORMAT */
};

/* A device may take more than it states. It is not its own target for that. */
bool target_falls_short(const struct target *target, const struct need *need, const struct present_device *present);

/* The same for one of a list, but false for a detail of a need of which the target falls short too. */
bool target_falls_short_of(const struct target *target, const struct needs *needs, size_t index,
                           const struct present_device *present);

/* "has 512 work-items in a group, but 'Mali-G52' allows 256" */
void describe_shortfall(struct text *text, const struct target *target, const struct need *need);
