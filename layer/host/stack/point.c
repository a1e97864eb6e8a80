/* Interns points and sites. */
#include "host/stack/point.h"

#include "base/allocate.h"
#include "base/hash.h"
#include "base/lock.h"
#include "host/dwarf/libdw_task.h"

#include <string.h>

enum {
    POINT_BUCKET_BITS = 12,
    SITE_BUCKET_BITS = 14,
    DEEP_SITE_LIMIT = 1 << 16, /* past it new sites are short, which bounds their number by the size of the code */
    SHORT_SITE_DEPTH = 3,
};

/* Chains only grow, at the front, so that searching them needs no lock. */
static _Atomic(struct point *) points[1 << POINT_BUCKET_BITS];
static _Atomic(struct site *) sites[1 << SITE_BUCKET_BITS];
static atomic_size_t site_count;
static struct lock lock;

static _Atomic(struct point *) *point_bucket(uintptr_t key)
{
    return &points[hash_word(key) >> (64 - POINT_BUCKET_BITS)];
}

static bool is_same_point(const struct point *a, const struct point *b)
{
    if (a->return_address || b->return_address)
        return a->return_address == b->return_address && a->module == b->module;
    const struct location *x = &a->frames->location, *y = &b->frames->location;
    return x->file == y->file && x->line == y->line && x->function == y->function;
}

static struct point *intern_point(_Atomic(struct point *) *bucket, const struct point *wanted)
{
    lock_acquire(&lock);
    struct point *point = *bucket;
    while (point && !is_same_point(point, wanted))
        point = point->next;
    if (!point && (point = allocate(1, sizeof *point + wanted->frame_count * sizeof *point->frames))) {
        memcpy(point, wanted, sizeof *point);
        if (wanted->frames)
            point->frames = memcpy(point + 1, wanted->frames, wanted->frame_count * sizeof *point->frames);
        point->next = *bucket;
        *bucket = point;
    }
    lock_release(&lock);
    return point;
}

static void read_rule(void *argument)
{
    struct point *point = argument;
    point->rule = frame_rule_at(point->module->binary, point_file_address(point));
}

struct point *point_in_module(struct module *module, uintptr_t return_address)
{
    struct point wanted = {.return_address = return_address, .module = module};
    if (module && module->binary)
        run_libdw_task(read_rule, &wanted);
    return intern_point(point_bucket(return_address), &wanted);
}

struct point *point_at(uintptr_t return_address)
{
    for (struct point *point = *point_bucket(return_address); point; point = point->next) {
        if (point->return_address == return_address && point->module && module_is_loaded(point->module))
            return point;
    }
    return return_address ? point_in_module(module_at(return_address - 1), return_address) : NULL;
}

struct point *point_in_script(const struct source_frame *line)
{
    struct source_frame frame = *line;
    struct point wanted = {.frames = &frame, .frame_count = 1, .is_symbolized = true};
    return intern_point(point_bucket((uintptr_t)line->location.file + line->location.line), &wanted);
}

static struct site *find_site(struct site *site, struct point *const *wanted, size_t depth)
{
    while (site && (site->depth != depth || memcmp(site->points, wanted, depth * sizeof(struct point *)) != 0))
        site = site->next;
    return site;
}

const struct site *site_of_points(struct point *const *wanted, size_t depth)
{
    size_t size = depth * sizeof(struct point *);
    _Atomic(struct site *) *bucket = &sites[hash_bytes(wanted, size, 0) >> (64 - SITE_BUCKET_BITS)];
    struct site *site = find_site(*bucket, wanted, depth);
    if (site || !depth)
        return site;
    if (site_count >= DEEP_SITE_LIMIT && depth > SHORT_SITE_DEPTH)
        return site_of_points(wanted, SHORT_SITE_DEPTH);

    lock_acquire(&lock);
    site = find_site(*bucket, wanted, depth);
    if (!site && (site = allocate(1, sizeof *site + size))) {
        site->depth = depth;
        memcpy(site->points, wanted, size);
        site->next = *bucket;
        *bucket = site;
        site_count++;
    }
    lock_release(&lock);
    return site;
}
