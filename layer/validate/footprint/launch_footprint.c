/* Gathers what a launch's footprint depends on, and works the footprint out unless a recent launch had the same. */
#include "validate/footprint/launch_footprint.h"

#include "driver/unseen_effects.h"
#include "report/unchecked.h"
#include "validate/footprint/access.h"
#include "validate/footprint/bounds.h"
#include "validate/footprint/use.h"
#include "validate/types/elements.h"

/* Work is counted in evaluations of terms, of some ten nanoseconds each. A kernel whose arguments never repeat may run
 * up a debt, and each launch pays off an amount that is small beside its own time. */
enum { MOST_DEBT = 1 << 23, PAID_BY_LAUNCH = 256, ITEMS_THAT_PAY_ONE = 8 };

/* So that no sum of ids or offsets can overflow. */
#define LARGEST_NUMBER ((size_t)1 << 48)

static bool read_work_sizes(const struct launch *launch, struct work_sizes *sizes)
{
    *sizes = (struct work_sizes){launch->dimensions, {0, 0, 0}, {1, 1, 1}, {1, 1, 1}};
    for (cl_uint i = 0; i < launch->dimensions; i++) {
        size_t offset = launch->offset ? launch->offset[i] : 0, local = launch->local ? launch->local[i] : 0;
        if ((offset | launch->global[i] | local) >= LARGEST_NUMBER)
            return false;
        sizes->offset[i] = (int64_t)offset;
        sizes->global[i] = (int64_t)launch->global[i];
        sizes->local[i] = (int64_t)local;
    }
    return true;
}

static bool is_pointer(const struct parameter *parameter)
{
    return parameter->kind == PARAMETER_GLOBAL || parameter->kind == PARAMETER_CONSTANT;
}

static struct interval read_is_null(const struct kernel *kernel, cl_uint index)
{
    const struct argument *argument = &kernel->arguments[index];
    enum argument_form form = LOAD(argument->form);
    if (LOAD(argument->object))
        return interval_of(false);
    bool is_null = form == FORM_NULL || (form != FORM_UNKNOWN && !LOAD(argument->small_value));
    return is_null && is_pointer(&kernel->signature->entries[index].parameter) ? interval_of(true)
                                                                               : interval_of_type(TRUTH_TYPE);
}

static struct interval read_extent(const struct kernel *kernel, cl_uint index)
{
    const struct argument *argument = &kernel->arguments[index];
    const struct parameter *parameter = &kernel->signature->entries[index].parameter;
    const struct object *object = LOAD(argument->object);
    size_t amount = LOAD(argument->amount);
    if (parameter->kind == PARAMETER_VALUE || amount >= LARGEST_NUMBER)
        return UNKNOWN_EXTENT;
    if (parameter->kind == PARAMETER_LOCAL)
        return LOAD(argument->form) == FORM_NULL ? (struct interval){0, (int64_t)amount} : UNKNOWN_EXTENT;
    if (!object)
        return interval_is(read_is_null(kernel, index), true) ? interval_of(0) : UNKNOWN_EXTENT;
    const struct memory *memory = (const struct memory *)object;
    bool is_linear = object_exists(object) && (object->kind == OBJECT_SVM ||
                                               (object->kind == OBJECT_MEMORY && memory->type == CL_MEM_OBJECT_BUFFER));
    if (!is_linear || memory->size >= LARGEST_NUMBER || kernel_reached_memory(kernel, index) != memory)
        return UNKNOWN_EXTENT;
    return (struct interval){-(int64_t)amount, (int64_t)memory_size_in_use(memory) - (int64_t)amount};
}

static struct interval read_input(struct kernel *kernel, const struct term *term)
{
    uint64_t bits = 0;
    if (term->kind == TERM_IS_NULL)
        return read_is_null(kernel, term->index);
    if (!kernel_load_value(kernel, term->index, (size_t)term->value, term->type.bits / 8U, &bits))
        return interval_of_type(term->type);
    return interval_apply(OPERATION_CONVERT, term->type, interval_of((int64_t)bits), interval_of(0));
}

static bool read_key(const struct launch *launch, const struct kernel_body *body, struct footprint_key *key)
{
    if (body->parameter_count > MAX_FOOTPRINT_INPUTS || !read_work_sizes(launch, &key->sizes))
        return false;
    for (key->count = 0; key->count < body->parameter_count; key->count++)
        key->intervals[key->count] = read_extent(launch->kernel, (cl_uint)key->count);
    const struct term *terms = body_terms(body);
    for (term_id id = FIRST_INPUT; id < body->term_count && term_is_input(&terms[id]); id++) {
        if (key->count == MAX_FOOTPRINT_INPUTS)
            return false;
        key->intervals[key->count++] = read_input(launch->kernel, &terms[id]);
    }
    return true;
}

static struct cached_footprint *work_out(struct command *command, const struct launch *launch,
                                         const struct footprint_key *key)
{
    struct signature *signature = launch->kernel->signature;
    struct footprint_cache *cache = &signature->footprints;
    size_t items = size_min(size_product(launch->global, launch->dimensions), LARGEST_NUMBER);
    int64_t debt = LOAD(cache->debt) - PAID_BY_LAUNCH - (int64_t)items / ITEMS_THAT_PAY_ONE;
    debt = debt < 0 ? 0 : debt;
    struct footprint *footprint = NULL;
    if (debt < MOST_DEBT)
        footprint = footprint_compute(signature_body(signature), key, &debt);
    else
        command->has_skipped_footprint = true;
    STORE(cache->debt, debt);
    if (command->has_skipped_footprint && !atomic_exchange(&cache->has_skipped, true))
        report_unchecked("the bounds and races of some launches",
                         "their arguments kept changing, and checking all would have slowed the program down",
                         signature->name);
    if (footprint)
        footprint_cache_add(cache, &footprint->cached);
    return footprint ? &footprint->cached : NULL;
}

static struct footprint *find_footprint(struct command *command, const struct launch *launch,
                                        const struct kernel_body *body)
{
    struct kernel *kernel = launch->kernel;
    struct footprint_key key;
    if (!read_key(launch, body, &key))
        return NULL;
    size_t size = footprint_key_size(&key);
    struct cached_footprint *found = footprint_recall(&kernel->object.lock, &kernel->last_footprint, &key, size);
    if (UNLIKELY(!found)) {
        found = footprint_cache_find(&kernel->signature->footprints, &key, size);
        found = found ? found : work_out(command, launch, &key);
        if (found)
            footprint_remember(&kernel->object.lock, &kernel->last_footprint, found);
    }
    return (struct footprint *)found;
}

static void narrow_access(const struct command *command, const struct kernel_body *body, struct access *access)
{
    const struct parameter_footprint *footprint = footprint_of_access(command, access);
    unsigned use = body_objects(body)[access->parameter->index].use;
    access->is_never_written = footprint ? !footprint->writes.count && footprint->writes_stay_inside
                                         : !(use & (OBJECT_IS_WRITTEN | OBJECT_ESCAPES));
    access->writes_stay_inside = footprint ? footprint->writes_stay_inside : access->is_never_written;
    access->change_is_reported = footprint && footprint->writes.certain;
    /* A cast can take the const away. A read-only buffer is believed unless a write is certain. */
    bool is_seen_to_write = (use & OBJECT_IS_WRITTEN) && !(access->memory->flags & CL_MEM_READ_ONLY);
    if (access->is_never_written)
        access->use = USE_READ;
    else if (is_seen_to_write || (footprint && footprint->writes.certain))
        access->use = USE_MAYBE_WRITE;
}

void add_footprint(struct command *command, const struct launch *launch)
{
    struct signature *signature = launch->kernel->signature;
    const struct kernel_body *body = signature_body(signature);
    if (body && !may_have_unseen(UNSEEN_ARGUMENTS)) {
        command->footprint = find_footprint(command, launch, body);
        for (size_t i = 0; i < command->access_count; i++)
            narrow_access(command, body, &command->accesses[i]);
        check_dimensions(command, launch, body);
    }
    if (UNLIKELY(!body) && signature->facts && !LOAD(signature->footprints.has_skipped) &&
        !atomic_exchange(&signature->footprints.has_skipped, true))
        report_unchecked("which bytes a launch touches",
                         "Focal cannot follow the code of the kernel: see footprints.md for its limits",
                         signature->name);
}

void check_footprint(struct command *command, const struct launch *launch)
{
    const struct body_access *outside = command->footprint ? command->footprint->outside.access : NULL;
    if (UNLIKELY(outside) && !command->has_twin) {
        for (struct access *access = command->accesses; access < command->accesses + command->access_count; access++)
            access->overflow_is_reported = outside->is_write && access->parameter->index == outside->object;
        report_outside(command, launch);
    }
    if (command->footprint)
        check_elements(command);
    check_parameter_use(command);
}

void release_footprint(struct command *command)
{
    if (command->footprint)
        footprint_drop(&command->footprint->cached);
}
