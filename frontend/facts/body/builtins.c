/* What the language's own functions return, and what they do with the pointers that they are given. */
#include "facts/body/walk.h"

#include <string.h>

struct builtin_call {
    struct walk *walk;
    CXCursor cursor;
    const char *name;
    const struct value *arguments;
    size_t count;
    int detail; /* from its row in the table */
};

enum { READS = 1, WRITES = 2 };

static uint32_t pointee_size(const struct builtin_call *call, size_t index)
{
    return (uint32_t)size_of(pointee_of(type_of(clang_Cursor_getArgument(call->cursor, (unsigned)index))));
}

static struct value not_understood(const struct builtin_call *call)
{
    for (size_t i = 0; i < call->count; i++)
        escape(call->walk, call->arguments[i]);
    return UNKNOWN_VALUE;
}

static struct value touches_nothing(const struct builtin_call *call)
{
    (void)call;
    return UNKNOWN_VALUE;
}

static term_id work_item_term(struct walk *walk, enum work_item_function function, unsigned dimension)
{
    return term_leaf(&walk->terms, TERM_WORK_ITEM, LONG_TYPE, dimension, function);
}

static struct value work_item(const struct builtin_call *call)
{
    struct walk *walk = call->walk;
    int64_t dimension = -1;
    if (call->arguments[0].kind != VALUE_INTEGER ||
        !term_is_constant(&walk->terms, call->arguments[0].term, &dimension) || dimension < 0 || dimension > 2) {
        walk->body.known_dimensions = ALL_DIMENSIONS;
        return UNKNOWN_VALUE;
    }
    walk->body.known_dimensions |= (uint8_t)(1U << dimension);
    if (call->detail <= ITEM_GROUP_ID)
        walk->body.indexed_dimensions |= (uint8_t)(1U << dimension);
    return integer(work_item_term(walk, (enum work_item_function)call->detail, (unsigned)dimension));
}

static struct value dimension_count(const struct builtin_call *call)
{
    call->walk->asks_for_dimensions = true;
    return integer(work_item_term(call->walk, ITEM_DIMENSIONS, 0));
}

static struct value linear_id(const struct builtin_call *call)
{
    struct walk *walk = call->walk;
    struct terms *terms = &walk->terms;
    bool is_global = call->detail == ITEM_GLOBAL_ID;
    term_id sum = TERM_FALSE;
    for (unsigned i = 3; i-- > 0;) {
        term_id id = work_item_term(walk, is_global ? ITEM_GLOBAL_ID : ITEM_LOCAL_ID, i);
        term_id size = work_item_term(walk, is_global ? ITEM_GLOBAL_SIZE : ITEM_LOCAL_SIZE, i);
        if (is_global)
            id = term_operation(terms, OPERATION_SUBTRACT, LONG_TYPE, id, work_item_term(walk, ITEM_GLOBAL_OFFSET, i));
        sum = term_operation(terms, OPERATION_MULTIPLY, LONG_TYPE, sum, size);
        sum = term_operation(terms, OPERATION_ADD, LONG_TYPE, sum, id);
    }
    walk->asks_for_dimensions = true;
    return integer(sum);
}

static struct value barrier(const struct builtin_call *call)
{
    call->walk->body.may_have_barrier = true;
    return UNKNOWN_VALUE;
}

/* Work-items tell themselves apart through these without asking for an id. */
static struct value collective(const struct builtin_call *call)
{
    call->walk->body.known_dimensions = ALL_DIMENSIONS;
    call->walk->body.may_have_barrier = true;
    return not_understood(call);
}

static struct value prints(const struct builtin_call *call)
{
    call->walk->body.may_count_items = true;
    return not_understood(call);
}

static bool has_integers(const struct builtin_call *call, struct integer_type *type)
{
    for (size_t i = 0; i < call->count; i++) {
        if (call->arguments[i].kind != VALUE_INTEGER)
            return false;
    }
    return integer_type_of(type_of(call->cursor), type);
}

/* min(), max(), mul24(), and with a third argument clamp() and mad24(). */
static struct value arithmetic(const struct builtin_call *call)
{
    struct terms *terms = &call->walk->terms;
    struct integer_type type;
    if (!has_integers(call, &type))
        return UNKNOWN_VALUE;
    term_id result =
        term_operation(terms, (enum operation)call->detail, type, call->arguments[0].term, call->arguments[1].term);
    if (call->count == 3)
        result = term_operation(terms, call->detail == OPERATION_MAXIMUM ? OPERATION_MINIMUM : OPERATION_ADD, type,
                                result, call->arguments[2].term);
    return integer(result);
}

static struct value absolute(const struct builtin_call *call)
{
    struct terms *terms = &call->walk->terms;
    struct integer_type type;
    if (!has_integers(call, &type) || type.bits == 64)
        return UNKNOWN_VALUE;
    term_id value = call->arguments[0].term;
    term_id negated = term_operation(terms, OPERATION_SUBTRACT, LONG_TYPE, TERM_FALSE, value);
    return integer(term_operation(terms, OPERATION_MAXIMUM, LONG_TYPE, value, negated));
}

static struct value selection(const struct builtin_call *call)
{
    struct integer_type type;
    if (!has_integers(call, &type))
        return UNKNOWN_VALUE;
    return choose(call->walk, truth_of(call->walk, call->arguments[2]), call->arguments[1], call->arguments[0]);
}

/* The caller converts it to the type of the call. */
static struct value first_argument(const struct builtin_call *call)
{
    struct integer_type type;
    return has_integers(call, &type) && !strstr(call->name, "_sat") ? call->arguments[0] : UNKNOWN_VALUE;
}

/* vload4(), vstore_half(), vloada_half3_rte() and so on, which end with an index and a pointer. */
static struct value vector_access(const struct builtin_call *call)
{
    const struct value *index = &call->arguments[call->count - 2], *pointer = index + 1;
    const char *digits = strpbrk(call->name, "123468");
    uint32_t lanes = digits ? (uint32_t)strtoul(digits, NULL, 10) : 1, element = pointee_size(call, call->count - 1);
    uint32_t stride = lanes == 3 && strstr(call->name, "a_half") ? 4 : lanes;
    if (index->kind != VALUE_INTEGER)
        return not_understood(call);
    struct body_access access = {.size = lanes * element, .is_write = call->detail == WRITES};
    touch(call->walk, advance(call->walk, *pointer, index->term, stride * element), access, call->cursor);
    return UNKNOWN_VALUE;
}

static struct value atomic(const struct builtin_call *call)
{
    if (!call->count)
        return UNKNOWN_VALUE;
    call->walk->body.may_count_items = true;
    for (int use = READS; use <= WRITES; use++) {
        /* An exchange that is conditional may leave the memory as it is, which for all checks is as good as a write. */
        struct body_access access = {.size = pointee_size(call, 0), .is_write = use == WRITES, .is_atomic = true};
        if (call->detail & use)
            touch(call->walk, call->arguments[0], access, call->cursor);
    }
    for (size_t i = 1; i < call->count; i++)
        escape(call->walk, call->arguments[i]);
    return UNKNOWN_VALUE;
}

/* sincos() and the like. */
static struct value second_result(const struct builtin_call *call)
{
    struct body_access access = {.size = pointee_size(call, call->count - 1), .is_write = true};
    touch(call->walk, call->arguments[call->count - 1], access, call->cursor);
    return UNKNOWN_VALUE;
}

static struct value image_access(const struct builtin_call *call)
{
    const char *suffix = strstr(call->name, "image") + strlen("image");
    struct body_access access = {.size = 1, .is_write = call->detail == WRITES};
    access.pixels = *suffix == 'u' ? PIXELS_UNSIGNED : *suffix == 'i' ? PIXELS_SIGNED : PIXELS_FLOAT;
    if (call->count)
        touch(call->walk, advance(call->walk, call->arguments[0], TERM_FALSE, 0), access, call->cursor);
    return UNKNOWN_VALUE;
}

static struct value image_format(const struct builtin_call *call)
{
    if (call->arguments[0].kind == VALUE_POINTER)
        call->walk->objects.items[call->arguments[0].target].use |= OBJECT_FORMAT_IS_ASKED;
    return UNKNOWN_VALUE;
}

/* Is described as a loop over the elements. The stride, if there is one, is on the global side. */
static struct value async_copy(const struct builtin_call *call)
{
    struct walk *walk = call->walk;
    struct terms *terms = &walk->terms;
    const struct value *arguments = call->arguments;
    walk->body.may_have_barrier = true;
    if (terms->open_loops == MAX_LOOP_DEPTH || arguments[2].kind != VALUE_INTEGER ||
        (call->detail && arguments[3].kind != VALUE_INTEGER))
        return not_understood(call);
    term_id counter = term_leaf(terms, TERM_COUNTER, LONG_TYPE, terms->open_loops, 0), reached = walk->state.reached;
    walk->state.reached =
        term_and(terms, reached, term_operation(terms, OPERATION_LESS, ULONG_TYPE, counter, arguments[2].term));
    for (unsigned i = 2; i-- > 0;) {
        CXType element = pointee_of(type_of(clang_Cursor_getArgument(call->cursor, i)));
        term_id stride = call->detail && space_of(element) != SPACE_LOCAL ? arguments[3].term : TERM_TRUE;
        term_id index = term_operation(terms, OPERATION_MULTIPLY, LONG_TYPE, counter, stride);
        struct body_access access = {.size = (uint32_t)size_of(element), .is_write = i == 0};
        touch(walk, advance(walk, arguments[i], index, access.size), access, call->cursor);
    }
    walk->state.reached = reached;
    return UNKNOWN_VALUE;
}

enum { ANY = -1 };

/* The first row that fits counts. A star ends a prefix. */
static const struct {
    const char *name;
    struct value (*evaluate)(const struct builtin_call *call);
    int count, detail;
} builtins[] = {
    {"get_global_id", work_item, 1, ITEM_GLOBAL_ID},
    {"get_local_id", work_item, 1, ITEM_LOCAL_ID},
    {"get_group_id", work_item, 1, ITEM_GROUP_ID},
    {"get_global_size", work_item, 1, ITEM_GLOBAL_SIZE},
    {"get_local_size", work_item, 1, ITEM_LOCAL_SIZE},
    {"get_enqueued_local_size", work_item, 1, ITEM_ENQUEUED_LOCAL_SIZE},
    {"get_num_groups", work_item, 1, ITEM_GROUP_COUNT},
    {"get_global_offset", work_item, 1, ITEM_GLOBAL_OFFSET},
    {"get_work_dim", dimension_count, 0, 0},
    {"get_global_linear_id", linear_id, 0, ITEM_GLOBAL_ID},
    {"get_local_linear_id", linear_id, 0, ITEM_LOCAL_ID},
    {"barrier", barrier, ANY, 0},
    {"work_group_barrier", barrier, ANY, 0},
    {"work_group_*", collective, ANY, 0},
    {"sub_group_*", collective, ANY, 0},
    {"intel_sub_group_*", collective, ANY, 0},
    {"get_sub_group_*", collective, ANY, 0},
    {"printf", prints, ANY, 0},
    {"min", arithmetic, 2, OPERATION_MINIMUM},
    {"max", arithmetic, 2, OPERATION_MAXIMUM},
    {"clamp", arithmetic, 3, OPERATION_MAXIMUM},
    {"mul24", arithmetic, 2, OPERATION_MULTIPLY},
    {"mad24", arithmetic, 3, OPERATION_MULTIPLY},
    {"abs", absolute, 1, 0},
    {"select", selection, 3, 0},
    {"convert_*", first_argument, 1, 0},
    {"__builtin_expect", first_argument, 2, 0},
    {"vload*", vector_access, 2, READS},
    {"vstore*", vector_access, 3, WRITES},
    {"atomic_work_item_fence", touches_nothing, ANY, 0},
    {"atomic_load*", atomic, ANY, READS},
    {"atomic_init", atomic, ANY, WRITES},
    {"atomic_store*", atomic, ANY, WRITES},
    {"atomic_flag_clear*", atomic, ANY, WRITES},
    {"atomic_exchange*", atomic, ANY, WRITES}, /* often only for its store, so that unwritten memory is no mistake */
    {"atomic_xchg", atomic, ANY, WRITES},
    {"atom_xchg", atomic, ANY, WRITES},
    {"atomic_*", atomic, ANY, READS | WRITES},
    {"atom_*", atomic, ANY, READS | WRITES},
    {"fract", second_result, 2, 0},
    {"frexp", second_result, 2, 0},
    {"lgamma_r", second_result, 2, 0},
    {"modf", second_result, 2, 0},
    {"sincos", second_result, 2, 0},
    {"remquo", second_result, 3, 0},
    {"read_image*", image_access, ANY, READS},
    {"write_image*", image_access, ANY, WRITES},
    {"get_image_channel_data_type", image_format, 1, 0},
    {"get_image_*", touches_nothing, ANY, 0},
    {"prefetch", touches_nothing, ANY, 0},
    {"async_work_group_copy", async_copy, 4, false},
    {"async_work_group_strided_copy", async_copy, 5, true},
};

static bool name_fits(const char *name, const char *pattern)
{
    size_t length = strcspn(pattern, "*");
    return strncmp(name, pattern, length) == 0 && (pattern[length] || !name[length]);
}

struct value evaluate_builtin(struct walk *walk, CXCursor call, const char *name, const struct value *arguments,
                              size_t count)
{
    struct builtin_call builtin = {walk, call, name, arguments, count, 0};
    for (size_t i = 0; i < LENGTH(builtins); i++) {
        if (name_fits(name, builtins[i].name) && (builtins[i].count == ANY || builtins[i].count == (int)count)) {
            builtin.detail = builtins[i].detail;
            return builtins[i].evaluate(&builtin);
        }
    }
    /* Clang's own, such as __builtin_unreachable(), may end a path or leave an argument unevaluated. */
    walk->has_given_up |= starts_with(name, "__builtin_") && (count || type_of(call).kind == CXType_Void);
    return not_understood(&builtin);
}
