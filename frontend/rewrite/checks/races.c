/* Races between work-items, and memory that is used while an asynchronous copy has it. races.cl has the method. */
#include "rewrite/checks/race_traits.h"
#include "rewrite/stable_inputs.h"

#include <string.h>

/* Each local object's cells start at a multiple of this many bytes. */
enum { LOCAL_ALIGNMENT = 16 };

/* More cells than this in local memory would keep too many groups from running. */
enum { MOST_BYTES_IN_GROUP = 16 << 10 };

struct state {
    struct race_traits traits;
    uint32_t *local_offsets; /* by the variable's number; one more than the offset */
    uint32_t local_bytes;
    bool has_local_argument;
};

static struct state *state_of(const struct rewriter *rewriter)
{
    return rewriter->pass_state[TWIN_CHECK_RACE];
}

static bool prepare(struct rewriter *rewriter)
{
    struct state *state = rewriter->pass_state[TWIN_CHECK_RACE] = NEW(struct state, 1);
    state->traits = find_race_traits(rewriter);
    state->local_offsets = NEW(uint32_t, rewriter->program.variable_count + 1);
    if ((!is_wanted(rewriter, TWIN_CHECK_RACE) && !state->traits.has_copies) ||
        (!state->traits.global_unit && !state->traits.local_unit))
        return false;
    text_printf(&rewriter->bounds_members, " ulong first_cell, is_local;");
    text_printf(&rewriter->context_members,
                " __global ulong *cells; __local ulong *group_cells; ulong global_mark, local_mark, first_local_cell;"
                " ulong group_count, group_shape;"
                " uint global_epoch, local_epoch, copy_waits, missed_fences, acquired;");
    return true;
}

static const char *use_race_input(struct rewriter *rewriter, enum twin_input_kind kind, int parameter)
{
    return use_input(rewriter,
                     (struct twin_input){.kind = kind, .parameter = (uint32_t)parameter, .check = TWIN_CHECK_RACE});
}

static void enter(struct rewriter *rewriter)
{
    if (rewriter->function != rewriter->kernel)
        return;
    const char *cells = use_race_input(rewriter, TWIN_INPUT_RACE_CELLS, 0);
    put(rewriter, "__local ulong focal_group_cells[2 * FOCAL_CELLS_IN_GROUP + 1]; ");
    put(rewriter, "focal_begin_races(focal, %s, focal_group_cells, %s); ", cells,
        use_race_input(rewriter, TWIN_INPUT_RACE_LAUNCH, 0));
}

static uint32_t offset_of_local(struct state *state, const struct variable *variable)
{
    uint32_t *offset = &state->local_offsets[variable->number];
    if (!*offset) {
        *offset = state->local_bytes + 1;
        state->local_bytes +=
            (uint32_t)(size_of(variable->type) + LOCAL_ALIGNMENT - 1) / LOCAL_ALIGNMENT * LOCAL_ALIGNMENT;
    }
    return *offset - 1;
}

static void describe_object(struct rewriter *rewriter, struct variable *variable, bool is_argument, const char *bounds)
{
    struct state *state = state_of(rewriter);
    enum address_space space = is_argument ? target_space_of(variable->type) : variable->space;
    if (space == SPACE_LOCAL && state->traits.local_unit) {
        state->has_local_argument |= is_argument;
        const char *cell = is_argument ? use_race_input(rewriter, TWIN_INPUT_RACE_FIRST_CELL, variable->parameter)
                                       : format("%u", offset_of_local(state, variable) / state->traits.local_unit + 1);
        put(rewriter, "%s.first_cell = %s; %s.is_local = 1; ", bounds, cell, bounds);
    } else if (space == SPACE_GLOBAL && is_argument && state->traits.global_unit &&
               !is_stable_input(rewriter->wishes, (uint32_t)variable->parameter)) {
        put(rewriter, "%s.first_cell = %s; ", bounds,
            use_race_input(rewriter, TWIN_INPUT_RACE_FIRST_CELL, variable->parameter));
    }
}

static bool is_followed(const struct race_traits *traits, const struct access *access)
{
    if (leads_to_stable_input(access->pointer))
        return false;
    return access->space == SPACE_GENERIC || (access->space == SPACE_LOCAL && traits->local_unit) ||
           (access->space == SPACE_GLOBAL && traits->global_unit && access->pointer);
}

static bool calls(const struct operation *operation, const char *prefix)
{
    return operation->kind == OPERATION_BUILTIN && starts_with(operation->node->name, prefix);
}

static bool hears(struct rewriter *rewriter, const struct operation *operation)
{
    const struct race_traits *traits = &state_of(rewriter)->traits;
    for (unsigned i = 0; i < operation->access_count; i++)
        if (is_followed(traits, &operation->accesses[i]))
            return true;
    return operation->kind == OPERATION_BARRIER || calls(operation, "work_group_") ||
           calls(operation, "wait_group_events") || may_acquire(traits, operation);
}

static const char *place_of(struct rewriter *rewriter, const struct operation *operation, const struct access *access)
{
    const char *site = add_site(rewriter, site_of_access(rewriter, operation, access, TWIN_CHECK_RACE));
    const char *is_local = access->space == SPACE_GENERIC ? format("%s.is_local", access->bounds)
                           : access->space == SPACE_LOCAL ? "1"
                                                          : "0";
    return format("%s, %s, %s", site, access->bounds, is_local);
}

/* The group shares the work, and then waits, so that no work-item gets past the copy's own wait before it is on record.
 */
static void put_copy(struct rewriter *rewriter, const struct operation *operation)
{
    for (const struct access *access = operation->accesses; access < operation->accesses + operation->access_count;
         access++) {
        if (is_followed(&state_of(rewriter)->traits, access))
            put(rewriter, "focal_note_copy(%s, %s, sizeof *%s, %s ? (size_t)%s : 0, (size_t)%s, %d); ",
                place_of(rewriter, operation, access), access->address, access->start,
                operation->allowed ? operation->allowed : "1", operation->arguments[2],
                access->stride ? access->stride : "1", access->action != TWIN_READS);
    }
    put(rewriter, "barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE); ");
}

static void put_acquire(struct rewriter *rewriter, const struct operation *operation)
{
    put(rewriter, "focal_acquire(focal, %d); ", operation->accesses[0].space != SPACE_LOCAL);
}

static void check(struct rewriter *rewriter, struct operation *operation)
{
    const struct race_traits *traits = &state_of(rewriter)->traits;
    for (unsigned i = 0; i < operation->access_count; i++)
        if (is_followed(traits, &operation->accesses[i]))
            bounds_of_access(rewriter, &operation->accesses[i]);
    if (operation->kind == OPERATION_COPY)
        put_copy(rewriter, operation);
    /* A lock may be given back with a plain store. */
    if (may_acquire(traits, operation) && (operation->kind != OPERATION_ATOMIC || is_swap_or_load(operation)))
        put_acquire(rewriter, operation);
}

static enum CXVisitorResult take_first_field(CXCursor field, CXClientData type)
{
    *(CXType *)type = clang_getCursorType(field);
    return CXVisit_Break;
}

/* How many of a value's first bytes surely have no padding among them. */
static size_t solid_bytes(CXType type)
{
    CXType first = {0};
    if (shape_of(type) == SHAPE_VECTOR)
        return (size_t)length_of(type) * size_of(element_of(type));
    if (shape_of(type) == SHAPE_ARRAY)
        return solid_bytes(element_of(type));
    if (shape_of(type) != SHAPE_RECORD)
        return size_of(type);
    clang_Type_visitFields(clang_getCanonicalType(type), take_first_field, &first);
    bool is_union = clang_getTypeDeclaration(clang_getCanonicalType(type)).kind == CXCursor_UnionDecl;
    return is_union || first.kind == CXType_Invalid ? 1 : solid_bytes(first);
}

/* Two stores of the same bytes do no harm. The result of an update or a built-in function is never taken as the same.
 */
static void put_write(struct rewriter *rewriter, const struct operation *operation, const struct access *access,
                      const char *range)
{
    if (operation->kind != OPERATION_STORE && operation->kind != OPERATION_VECTOR) {
        put(rewriter, "focal_note_write(%s, 0, 0); ", range);
        return;
    }
    CXType type = operation->kind == OPERATION_STORE ? access->node->type : operation->node->first->type;
    const char *stored = new_name(rewriter, "stored");
    put(rewriter, "{ FOCAL_TYPE((%s)) %s = %s; ", operation->value, stored, operation->value);
    put(rewriter, "focal_note_write(%s, (const __private uchar *)&%s, FOCAL_LESSER(%zu, sizeof %s)); } ", range, stored,
        solid_bytes(type), stored);
}

static void put_range(struct rewriter *rewriter, const struct operation *operation, const struct access *access,
                      const char *range)
{
    bool is_atomic = access->is_atomic || counts_as_atomic(rewriter, &state_of(rewriter)->traits, operation);
    if (access->action == TWIN_READS)
        put(rewriter, "focal_note_read(%s, %d); ", range, is_atomic);
    else if (is_atomic)
        put(rewriter, "focal_note_atomic(%s); ", range);
    else
        put_write(rewriter, operation, access, range);
}

static void put_access(struct rewriter *rewriter, const struct operation *operation, const struct access *access)
{
    const char *place = place_of(rewriter, operation, access);
    if (!access->components) {
        put_range(rewriter, operation, access, format("%s, %s, %s", place, access->address, access->size));
        return;
    }
    size_t size = size_of(access->node->shape == SHAPE_VECTOR ? element_of(access->node->type) : access->node->type);
    for (unsigned i = 0; access->components >> i; i++)
        if (access->components >> i & 1)
            put_range(rewriter, operation, access, format("%s, %s + %zu, %zu", place, access->address, i * size, size));
}

static void after(struct rewriter *rewriter, struct operation *operation)
{
    const struct race_traits *traits = &state_of(rewriter)->traits;
    if (operation->kind == OPERATION_BARRIER)
        put(rewriter, "focal_pass_barrier(focal, %s); ", operation->arguments[0]);
    else if (calls(operation, "work_group_"))
        put(rewriter, "focal_pass_barrier(focal, CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE); ");
    else if (calls(operation, "wait_group_events"))
        put(rewriter, "focal_pass_wait(focal); ");
    for (unsigned i = 0; i < operation->access_count && operation->kind != OPERATION_COPY; i++)
        if (is_followed(traits, &operation->accesses[i]))
            put_access(rewriter, operation, &operation->accesses[i]);
    if (may_acquire(traits, operation))
        put_acquire(rewriter, operation);
}

static unsigned bits_for(size_t count)
{
    unsigned bits = 1;
    while (count >> bits)
        bits++;
    return bits;
}

/* Cells beside local variables are several times faster than those in the launch's buffer. */
static unsigned cells_in_group(const struct rewriter *rewriter)
{
    const struct state *state = state_of(rewriter);
    size_t count =
        state->traits.local_unit && !state->has_local_argument ? state->local_bytes / state->traits.local_unit : 0;
    size_t bytes = count * TWIN_RACE_CELL_BYTES;
    return bytes <= MOST_BYTES_IN_GROUP && bytes <= rewriter->wishes->spare_local_bytes / 2 ? (unsigned)count : 0;
}

static void finish(struct rewriter *rewriter)
{
    const struct state *state = state_of(rewriter);
    const struct race_traits *traits = &state->traits;
    for (struct twin_input *input = rewriter->inputs.items; input < rewriter->inputs.items + rewriter->inputs.count;
         input++) {
        if (input->kind == TWIN_INPUT_RACE_CELLS) {
            input->bytes = state->local_bytes;
            input->global_unit = traits->global_unit;
            input->local_unit = traits->local_unit;
        }
    }
    const struct {
        const char *name;
        unsigned value;
    } definitions[] = {
        {"GLOBAL_UNIT", traits->global_unit ? traits->global_unit : 1},
        {"LOCAL_UNIT", traits->local_unit ? traits->local_unit : 1},
        {"GROUP_CELLS", cells_in_group(rewriter)},
        {"SITE_BITS", bits_for(rewriter->sites.count)},
        {"CHECKS_RACES", is_wanted(rewriter, TWIN_CHECK_RACE)},
        {"CHECKS_COPIES", is_wanted(rewriter, TWIN_CHECK_ASYNC_COPY)},
        {"HAS_COPIES", traits->has_copies},
        {"HAS_ATOMICS", traits->has_atomics || traits->has_fences || traits->has_assembly},
        {"HAS_SUB_GROUP_BARRIER", traits->has_sub_group_barrier},
        {"HAS_ASSEMBLY", traits->has_assembly},
        {"ACQUIRES_GLOBALLY", traits->acquires_globally},
    };
    for (size_t i = 0; i < LENGTH(definitions); i++)
        text_printf(&rewriter->definitions, "#define FOCAL_%s %u\n", definitions[i].name, definitions[i].value);
}

const struct pass races_pass = {
    .checks = TWIN_CHECK_BIT(TWIN_CHECK_RACE) | TWIN_CHECK_BIT(TWIN_CHECK_ASYNC_COPY),
    .runtime = "races.cl",
    .needs_bounds = true,
    .prepare = prepare,
    .enter = enter,
    .describe_object = describe_object,
    .hears = hears,
    .check = check,
    .after = after,
    .finish = finish,
};
