/* Works out a launch's footprint, one access of the kernel at a time. */
#include "validate/footprint/footprint.h"

#include "base/allocate.h"
#include "validate/footprint/shape.h"

#include <string.h>

enum {
    MAX_REGIONS = 4,  /* for each parameter and direction: enough for the four edges of a grid */
    BUDGET = 1 << 18, /* evaluations of terms, which take a few milliseconds */
};

struct draft {
    struct region regions[2][MAX_REGIONS];
    struct strides strides;
    struct parameter_footprint footprint;
};

static bool is_known(struct interval extent)
{
    return extent.low != INT64_MIN;
}

static struct interval extent_of(const struct kernel_body *body, const struct footprint_key *key, uint32_t object)
{
    return object < body->parameter_count ? key->intervals[object]
                                          : (struct interval){0, body_objects(body)[object].size};
}

struct interval footprint_extent(const struct footprint *footprint, uint32_t object)
{
    return extent_of(footprint->body, footprint->key, object);
}

/* Prefers the access that goes furthest, since it tells how much memory is needed. */
static enum answer find_outside(struct solver *solver, const struct body_access *access, struct interval offsets,
                                struct interval extent, struct witness *witness)
{
    struct interval past = interval_common(offsets, (struct interval){extent.high - access->size + 1, INT64_MAX});
    struct interval before = interval_common(offsets, (struct interval){INT64_MIN, extent.low - 1});
    enum answer answer = find_witness(solver, access, past, PREFER_HIGH, witness);
    if (answer == ANSWER_CERTAINLY) {
        if (witness->offset < past.high)
            find_witness(solver, access, interval_of(past.high), PREFER_HIGH, witness);
        return answer;
    }
    enum answer other = find_witness(solver, access, before, PREFER_LOW, witness);
    return other == ANSWER_NEVER ? answer : other;
}

static bool is_worse(const struct witness *a, const struct witness *b)
{
    if (!b->access || a->access->is_write != b->access->is_write)
        return !b->access || a->access->is_write;
    return a->access->object == b->access->object && a->offset > b->offset;
}

/* Returns whether the access is proven to stay inside. */
static bool check_extent(struct solver *solver, const struct body_access *access, const struct shape *shape,
                         struct interval extent, struct witness *outside)
{
    struct witness witness;
    enum answer answer =
        is_known(extent) ? find_outside(solver, access, shape->offsets, extent, &witness) : ANSWER_UNSURE;
    if (answer == ANSWER_CERTAINLY && !access->is_partial && is_worse(&witness, outside))
        *outside = witness;
    return answer == ANSWER_NEVER;
}

/* From the pointer to the end of its memory. */
static struct box box_of_extent(struct interval extent)
{
    return is_known(extent) ? box_of_range((size_t)-extent.low, (size_t)extent.high) : box_of_range(0, SIZE_MAX);
}

/* The part of a shape that lies in the memory, counted from the start of that. */
static struct region place_shape(const struct shape *shape, size_t size, struct interval extent)
{
    if (!is_known(extent))
        return (struct region){.box = box_of_extent(extent)};
    struct interval inside =
        interval_common(shape->offsets, (struct interval){extent.low, extent.high - (int64_t)size});
    struct region region = {shape->box, {.is_exact = shape->is_exact}};
    if (!interval_covers(inside, shape->offsets)) {
        /* An offset that is not understood is not taken to reach before the pointer. */
        inside.low = shape->offsets.low < extent.low ? 0 : inside.low;
        region.box = box_of_range(0, interval_is_empty(inside) ? 0 : (size_t)(inside.high - inside.low) + size);
        region.certain.is_exact &= box_is_range(&shape->box);
    }
    region.box.offset = (size_t)inside.low - (size_t)extent.low;
    return region;
}

static void add_region(struct draft *draft, bool is_write, bool follows_read, struct region region)
{
    struct traffic *traffic = is_write ? &draft->footprint.writes : &draft->footprint.reads;
    struct box *first = &draft->footprint.first_writes;
    if (box_is_empty(&region.box))
        return;
    traffic->count = regions_add(draft->regions[is_write], traffic->count, MAX_REGIONS, region);
    if (is_write && !follows_read) {
        size_t start = first->width ? size_min(first->offset, region.box.offset) : region.box.offset;
        *first = box_of_range(start, size_max(box_end(first), box_end(&region.box)) - start);
    }
}

static void add_access(struct solver *solver, const struct body_access *access, const struct shape *shape,
                       struct interval extent, struct draft *draft)
{
    struct region region = place_shape(shape, access->size, extent);
    struct witness witness = {0};
    enum answer answer = ANSWER_CERTAINLY;
    if (!shape->is_exact)
        answer = find_witness(solver, access, interval_of_type(LONG_TYPE), PREFER_LOW, &witness);
    if (answer == ANSWER_NEVER)
        return;
    struct traffic *traffic = access->is_write ? &draft->footprint.writes : &draft->footprint.reads;
    if (answer == ANSWER_CERTAINLY && !traffic->certain)
        traffic->certain = access;

    region.certain.happens = answer == ANSWER_CERTAINLY;
    struct box witnessed = box_of_range((size_t)witness.offset - (size_t)extent.low, access->size);
    if (witness.has_offset && is_known(extent) && !access->is_partial && witnessed.offset >= region.box.offset &&
        box_end(&witnessed) <= box_end(&region.box)) {
        region.certain.offset = witnessed.offset;
        region.certain.size = witnessed.width;
    }
    /* Kernels may meet in atomic accesses on purpose. */
    if (access->is_atomic)
        region.certain = (struct certainty){0};
    add_region(draft, access->is_write, access->follows_read, region);
}

/* Returns whether all accesses are proven to stay inside. */
static bool draw_up(struct solver *solver, const struct kernel_body *body, const struct footprint_key *key,
                    struct draft *drafts, struct witness *outside)
{
    bool all_stay_inside = true;
    for (uint32_t i = 0; i < body->parameter_count; i++) {
        bool escapes = body_objects(body)[i].use & OBJECT_ESCAPES;
        all_stay_inside &= !escapes;
        drafts[i].footprint.writes_stay_inside = !escapes;
        drafts[i].strides.state = escapes ? STRIDES_UNKNOWN : STRIDES_NONE;
        for (int is_write = 0; escapes && is_write < 2; is_write++)
            add_region(&drafts[i], is_write, false, (struct region){.box = box_of_extent(key->intervals[i])});
    }
    for (uint32_t i = 0; i < body->access_count; i++) {
        const struct body_access *access = &body_accesses(body)[i];
        struct interval extent = extent_of(body, key, access->object);
        struct shape shape;
        /* The arrays share the spare draft after those of the parameters. */
        if (!find_shape(solver, access, &shape, &drafts[size_min(access->object, body->parameter_count)].strides))
            continue;
        bool stays_inside = check_extent(solver, access, &shape, extent, outside);
        all_stay_inside &= stays_inside;
        if (access->object >= body->parameter_count)
            continue;
        drafts[access->object].footprint.writes_stay_inside &= stays_inside || !access->is_write;
        add_access(solver, access, &shape, extent, &drafts[access->object]);
    }
    return all_stay_inside;
}

static struct footprint *pack(const struct kernel_body *body, const struct footprint_key *key,
                              const struct draft *drafts)
{
    size_t count = body->parameter_count, region_count = 0;
    for (size_t i = 0; i < count; i++)
        region_count += drafts[i].footprint.reads.count + drafts[i].footprint.writes.count;
    struct footprint *footprint = allocate(1, sizeof *footprint + count * sizeof *footprint->parameters +
                                                  region_count * sizeof(struct region) + footprint_key_size(key));
    if (!footprint)
        return NULL;
    struct region *regions = (struct region *)(void *)&footprint->parameters[count];
    for (size_t i = 0; i < count; i++) {
        struct parameter_footprint *parameter = &footprint->parameters[i];
        *parameter = drafts[i].footprint;
        parameter->keeps_items_apart = strides_keep_items_apart(&drafts[i].strides);
        for (int is_write = 0; is_write < 2; is_write++) {
            struct traffic *traffic = is_write ? &parameter->writes : &parameter->reads;
            traffic->regions = memcpy(regions, drafts[i].regions[is_write], traffic->count * sizeof *regions);
            regions += traffic->count;
        }
    }
    footprint->body = body;
    footprint->key = memcpy(regions, key, footprint_key_size(key));
    footprint->cached = (struct cached_footprint){1, footprint->key, footprint_key_size(key)};
    return footprint;
}

static bool open_solver(struct solver *solver, const struct kernel_body *body, const struct footprint_key *key)
{
    return solver_open(solver, body, &key->sizes, key->intervals + body->parameter_count, BUDGET);
}

struct footprint *footprint_compute(const struct kernel_body *body, const struct footprint_key *key, int64_t *work)
{
    struct solver solver;
    struct footprint *footprint = NULL;
    struct draft *drafts = allocate(body->parameter_count + 1, sizeof *drafts);
    if (drafts && open_solver(&solver, body, key)) {
        struct witness outside = {0};
        bool stays_inside = draw_up(&solver, body, key, drafts, &outside);
        *work += BUDGET - solver.budget;
        solver_close(&solver);
        if ((footprint = pack(body, key, drafts))) {
            footprint->outside = outside;
            footprint->stays_inside = stays_inside;
        }
    }
    free(drafts);
    return footprint;
}

bool footprint_find_read(const struct footprint *footprint, uint32_t parameter, size_t start, size_t end,
                         struct witness *witness)
{
    const struct kernel_body *body = footprint->body;
    struct interval extent = footprint_extent(footprint, parameter);
    struct solver solver;
    if (!is_known(extent) || !open_solver(&solver, body, footprint->key))
        return false;
    bool is_found = false;
    for (uint32_t i = 0; i < body->access_count && !is_found; i++) {
        const struct body_access *access = &body_accesses(body)[i];
        struct interval offsets = {extent.low + (int64_t)start, extent.low + (int64_t)end - access->size};
        is_found = access->object == parameter && !access->is_write && !access->is_partial &&
                   find_witness(&solver, access, offsets, PREFER_LOW, witness) == ANSWER_CERTAINLY;
    }
    solver_close(&solver);
    return is_found;
}
