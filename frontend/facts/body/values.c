/* The values that the walk computes with, and the forking and merging of the paths that hold them. */
#include "facts/body/walk.h"

#include <string.h>

enum { MAX_CURSOR_DEPTH = 1000, MAX_MADE_TERMS = 1 << 20 };

bool integer_type_of(CXType type, struct integer_type *integer)
{
    if (type.kind == CXType_Enum)
        type = clang_getCanonicalType(clang_getEnumDeclIntegerType(clang_getTypeDeclaration(type)));
    if (type.kind < CXType_Bool || type.kind > CXType_LongLong || size_of(type) > sizeof(int64_t))
        return false;
    *integer = type.kind == CXType_Bool
                   ? TRUTH_TYPE
                   : (struct integer_type){(uint8_t)(8 * size_of(type)), type.kind >= CXType_Char_S};
    return true;
}

/* A parameter that is written as an array keeps that type in libclang, and so do expressions that use it. */
bool is_pointer_type(CXType type)
{
    return type.kind == CXType_Pointer || type.kind == CXType_ConstantArray || type.kind == CXType_IncompleteArray;
}

bool has_parts(CXType type)
{
    return type.kind == CXType_Record || type.kind == CXType_ExtVector;
}

struct value integer(term_id term)
{
    return (struct value){.kind = VALUE_INTEGER, .term = term};
}

bool is_pointer(struct value value)
{
    return value.kind == VALUE_POINTER || value.kind == VALUE_ADDRESS;
}

void escape(struct walk *walk, struct value value)
{
    if (value.kind == VALUE_POINTER)
        walk->objects.items[value.target].use |= OBJECT_ESCAPES;
    if (value.kind != VALUE_ADDRESS || value.target >= walk->variables.count ||
        walk->variables.items[value.target].has_escaped)
        return;
    walk->variables.items[value.target].has_escaped = true;
    escape(walk, walk->state.values.items[value.target]);
}

struct value convert(struct walk *walk, struct value value, CXType type)
{
    struct integer_type target;
    if (!integer_type_of(type, &target)) {
        if (value.kind != VALUE_INTEGER)
            return value;
        return is_pointer_type(type) && value.term == TERM_FALSE ? (struct value){.kind = VALUE_NOTHING}
                                                                 : UNKNOWN_VALUE;
    }
    if (target.bits == 1)
        return integer(truth_of(walk, value));
    if (value.kind == VALUE_INTEGER)
        return integer(term_convert(&walk->terms, target, value.term));
    escape(walk, value);
    return integer(term_unknown(&walk->terms, target));
}

term_id truth_of(struct walk *walk, struct value value)
{
    struct terms *terms = &walk->terms;
    if (value.kind == VALUE_INTEGER)
        return term_is_not_zero(terms, value.term);
    if (value.kind == VALUE_POINTER && value.target < walk->body.parameter_count && value.term == TERM_FALSE)
        return term_not(terms, term_leaf(terms, TERM_IS_NULL, TRUTH_TYPE, value.target, 0));
    return term_unknown(terms, TRUTH_TYPE);
}

struct value advance(struct walk *walk, struct value pointer, term_id count, int64_t size)
{
    struct terms *terms = &walk->terms;
    if (!is_pointer(pointer))
        return UNKNOWN_VALUE;
    term_id distance = size ? term_operation(terms, OPERATION_MULTIPLY, LONG_TYPE, count, term_constant(terms, size))
                            : term_unknown(terms, LONG_TYPE);
    pointer.term = term_operation(terms, OPERATION_ADD, LONG_TYPE, pointer.term, distance);
    return pointer;
}

struct value choose(struct walk *walk, term_id test, struct value a, struct value b)
{
    if (test <= TERM_TRUE || memcmp(&a, &b, sizeof a) == 0)
        return test ? a : b;
    if (a.kind == VALUE_NOTHING || b.kind == VALUE_NOTHING) {
        struct value *nothing = a.kind == VALUE_NOTHING ? &a : &b, other = a.kind == VALUE_NOTHING ? b : a;
        if (!is_pointer(other))
            return other;
        *nothing = other;
        nothing->term = term_unknown(&walk->terms, LONG_TYPE);
    }
    if (a.kind == b.kind && a.target == b.target && (a.kind == VALUE_INTEGER || is_pointer(a))) {
        a.term = term_select(&walk->terms, test, a.term, b.term);
        return a;
    }
    escape(walk, a);
    escape(walk, b);
    return UNKNOWN_VALUE;
}

struct state fork_state(struct walk *walk, term_id condition)
{
    struct state copy = {term_and(&walk->terms, walk->state.reached, condition), {0}};
    size_t count = walk->state.values.count;
    copy.values.items = memcpy(NEW(struct value, count), walk->state.values.items, count * sizeof(struct value));
    copy.values.count = copy.values.capacity = count;
    walk->steps_left -= (int64_t)count / 64;
    return copy;
}

void merge_state(struct walk *walk, struct state other)
{
    struct state *state = &walk->state;
    term_id is_mine = TERM_FALSE, is_other = other.reached;
    if (other.reached == TERM_FALSE) {
        is_mine = TERM_TRUE;
    } else if (state->reached == TERM_FALSE) {
        state->reached = other.reached;
    } else {
        is_mine = state->reached;
        term_id common = split_conditions(&walk->terms, &is_mine, &is_other);
        state->reached = term_and(&walk->terms, common, term_or(&walk->terms, is_mine, is_other));
    }
    for (size_t i = 0; i < state->values.count; i++) {
        /* A jump may pass over declarations. */
        struct value theirs = i < other.values.count ? other.values.items[i] : (struct value){.kind = VALUE_NOTHING};
        state->values.items[i] = choose(walk, is_mine, state->values.items[i], theirs);
        /* The variable may have escaped on one path while the other held a pointer in it. */
        if (walk->variables.items[i].has_escaped)
            escape(walk, state->values.items[i]);
    }
    free(other.values.items);
}

bool enter_cursor(struct walk *walk)
{
    if (walk->steps_left-- <= 0 || walk->depth >= MAX_CURSOR_DEPTH || walk->terms.all.count > MAX_MADE_TERMS)
        walk->has_given_up = true;
    if (walk->has_given_up || walk->state.reached == TERM_FALSE)
        return false;
    walk->depth++;
    return true;
}

void leave_cursor(struct walk *walk)
{
    walk->depth--;
}
