/* Reads the records of races, barriers and copies, whose values source/twin_contract.h describes. */
#pragma once

#include "instrument/twin/faults.h"

enum { FIELD_BITS = 16, FIELD_MASK = (1 << FIELD_BITS) - 1 };

static inline uint32_t other_site_of(const struct twin_record *record)
{
    return record->values[1] & (TWIN_RACE_BETWEEN_GROUPS - 1);
}

static inline uint64_t group_size_of(const struct twin_record *record, size_t dimension)
{
    return record->values[2] >> FIELD_BITS * (dimension + 1) & FIELD_MASK;
}

static inline bool has_valid_group_values(const struct twin_description *description, const struct twin_record *record)
{
    if (record->problem == TWIN_COPY_DIFFERS)
        return record->values[0] < 4;
    if (record->problem == TWIN_BARRIER_MISSED || record->problem == TWIN_BARRIER_WITHOUT_OTHERS)
        return record->values[0] < description->header->site_count;
    return other_site_of(record) < description->header->site_count && group_size_of(record, 0) &&
           group_size_of(record, 1) && group_size_of(record, 2);
}

/* Two sites that race with each other have a record each. */
static inline bool repeats_earlier_race(const struct twin_fault *faults, uint32_t site)
{
    uint32_t other = faults[site].record.problem == TWIN_RACE ? other_site_of(&faults[site].record) : site;
    return other < site && faults[other].work_items && faults[other].record.problem == TWIN_RACE &&
           other_site_of(&faults[other].record) == site;
}
