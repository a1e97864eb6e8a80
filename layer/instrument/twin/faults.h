/* Turns what a twin has written into one fault for each site. A wild kernel may have overwritten any of it. */
#pragma once

#include "source/twin_contract.h"

struct twin_output {
    const struct twin_results *results; /* with the tallies after it */
    const struct twin_record *records;
    size_t record_count;

    /* Of the launch. */
    size_t work_items, allocation_count;
};

/* Every index in the record is in range. */
struct twin_fault {
    struct twin_record record;
    uint32_t work_items; /* 0 if the site has no fault */
};

/* Fills in `faults`, which has a zeroed entry for each site. False if some of the output makes no sense. */
bool twin_faults_select(const struct twin_description *description, const struct twin_output *output,
                        struct twin_fault *faults);

/* The work-item's number within the launch. */
static inline uint32_t twin_record_work_item(const struct twin_record *record)
{
    return ~record->key;
}
