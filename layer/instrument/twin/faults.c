/* Believes a record only if it agrees with the twin, the launch, its site's tally and itself. */
#include "instrument/twin/faults.h"

#include "instrument/twin/races/record.h"

static const struct twin_tally *tallies_of(const struct twin_output *output)
{
    return (const struct twin_tally *)(output->results + 1);
}

static bool has_valid_object(const struct twin_description *description, const struct twin_output *output,
                             const struct twin_record *record)
{
    uint32_t object = record->object & ~TWIN_PART;
    return object == TWIN_NO_OBJECT || object < description->header->object_count ||
           (object >= TWIN_ALLOCATION && object - TWIN_ALLOCATION < output->allocation_count);
}

static bool shows_its_problem(const struct twin_description *description, const struct twin_record *record)
{
    const uint64_t *values = record->values;
    switch (record->problem) {
    case TWIN_OUT_OF_BOUNDS:
        return values[0] > values[1] || values[2] > values[1] - values[0];
    case TWIN_OUT_OF_DIMENSION:
        return values[0] >= values[1];
    case TWIN_IMAGE_COORDINATES:
        return values[2] < 3;
    case TWIN_UNWRITTEN:
        return values[0] <= description->header->site_count;
    case TWIN_RACE:
    case TWIN_COPY_NOT_AWAITED:
    case TWIN_COPY_DIFFERS:
    case TWIN_BARRIER_MISSED:
    case TWIN_BARRIER_WITHOUT_OTHERS:
        return has_valid_group_values(description, record);
    default:
        return record->problem < TWIN_PROBLEM_COUNT;
    }
}

static bool is_plausible(const struct twin_description *description, const struct twin_output *output,
                         const struct twin_record *record)
{
    if (record->site >= description->header->site_count || !record->key)
        return false;
    const struct twin_tally *tally = &tallies_of(output)[record->site];
    return tally->work_items && record->key <= tally->first && twin_record_work_item(record) < output->work_items &&
           has_valid_object(description, output, record) && shows_its_problem(description, record);
}

bool twin_faults_select(const struct twin_description *description, const struct twin_output *output,
                        struct twin_fault *faults)
{
    const struct twin_tally *tallies = tallies_of(output);
    bool is_intact = output->record_count > 0;
    for (size_t i = 0; i < output->record_count; i++) {
        const struct twin_record *record = &output->records[i];
        if (!is_plausible(description, output, record)) {
            is_intact = false;
        } else if (record->key > faults[record->site].record.key) {
            uint32_t count = tallies[record->site].work_items;
            faults[record->site] =
                (struct twin_fault){*record, count < output->work_items ? count : (uint32_t)output->work_items};
        }
    }
    for (uint32_t site = 0; site < description->header->site_count; site++)
        is_intact &= faults[site].work_items || (!tallies[site].first && !tallies[site].work_items);
    return is_intact;
}
