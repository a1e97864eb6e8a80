/* Evaluates expressions, other than calls. */
#include "facts/body/walk.h"

#include "parse/tokens.h"

#include <ctype.h>
#include <string.h>

static struct place find_place(struct walk *walk, CXCursor expression);

static bool is(const char *text, const char *wanted)
{
    return strcmp(text, wanted) == 0;
}

static bool is_vector(CXType type)
{
    return type.kind == CXType_ExtVector || type.kind == CXType_Vector;
}

/* 0 if it is not known. */
static int64_t stride_of(CXType pointer)
{
    CXType pointee = pointee_of(pointer);
    return pointee.kind == CXType_Void ? 1 : (int64_t)size_of(pointee);
}

static term_id term_of(struct walk *walk, struct value value)
{
    return value.kind == VALUE_INTEGER ? value.term : term_unknown(&walk->terms, LONG_TYPE);
}

/* The components after the dot of `v.xy` or the arrow of `p->s3`. Empty for another expression. */
static struct token swizzle_of(const struct walk *walk, CXCursor expression)
{
    if (expression.kind != CXCursor_UnexposedExpr || is_implicit_cast(expression))
        return (struct token){0};
    const char *text = walk->unit->text;
    struct token dot = token_at(text + span_of(walk->unit, child_at(expression, 0)).end);
    bool is_swizzle =
        dot.start < text + span_of(walk->unit, expression).end && (token_is(dot, ".") || token_is(dot, "->"));
    return is_swizzle ? token_after(dot) : (struct token){0};
}

/* -1 unless the swizzle names one. */
static int lane_of(struct token swizzle)
{
    static const char named[] = "xyzwrgba", numbered[] = "0123456789abcdef";
    const char *found = NULL;
    if (swizzle.length == 1 && (found = strchr(named, *swizzle.start)))
        return (int)(found - named) % 4;
    if (swizzle.length == 2 && tolower(*swizzle.start) == 's' && (found = strchr(numbered, tolower(swizzle.start[1]))))
        return (int)(found - numbered);
    return -1;
}

/* What stands before a dot or an arrow. */
static struct place find_base(struct walk *walk, CXCursor base)
{
    if (is_pointer_type(type_of(base)))
        return (struct place){evaluate(walk, base), pointee_of(type_of(base)), false};
    return find_place(walk, base);
}

static struct place part_of(struct walk *walk, struct place whole, int64_t offset, CXType type)
{
    term_id distance = offset < 0 ? term_unknown(&walk->terms, LONG_TYPE) : term_constant(&walk->terms, offset);
    return (struct place){advance(walk, whole.pointer, distance, 1), type, false};
}

static struct place find_member(struct walk *walk, CXCursor expression)
{
    struct place whole = find_base(walk, child_at(expression, 0));
    CXString name = clang_getCursorSpelling(expression);
    long long bits = clang_Type_getOffsetOf(whole.type, clang_getCString(name));
    clang_disposeString(name);
    return part_of(walk, whole, bits < 0 ? -1 : bits / 8, type_of(expression));
}

static struct place find_components(struct walk *walk, CXCursor expression, int lane)
{
    struct place whole = find_base(walk, child_at(expression, 0));
    if (lane >= 0 && !whole.is_partial)
        return part_of(walk, whole, lane * (int64_t)size_of(type_of(expression)), type_of(expression));
    whole.is_partial = true;
    return whole;
}

static struct place find_element(struct walk *walk, CXCursor expression)
{
    CXCursor left = child_at(expression, 0), right = child_at(expression, 1);
    if (is_vector(type_of(left))) {
        struct place whole = find_place(walk, left);
        evaluate(walk, right);
        whole.is_partial = true;
        return whole;
    }
    struct value a = evaluate(walk, left), b = evaluate(walk, right);
    bool is_reversed = is_pointer_type(type_of(right));
    struct value pointer = advance(walk, is_reversed ? b : a, term_of(walk, is_reversed ? a : b),
                                   stride_of(type_of(is_reversed ? right : left)));
    return (struct place){pointer, type_of(expression), false};
}

static bool is_lvalue(const struct walk *walk, CXCursor expression)
{
    switch (expression.kind) {
    case CXCursor_DeclRefExpr:
    case CXCursor_MemberRefExpr:
    case CXCursor_ArraySubscriptExpr:
        return true;
    case CXCursor_UnaryOperator:
        return is(operator_of(walk->unit, expression), "*");
    default:
        return swizzle_of(walk, expression).length;
    }
}

static struct place find_place(struct walk *walk, CXCursor expression)
{
    while (expression.kind == CXCursor_ParenExpr)
        expression = child_at(expression, 0);
    if (!is_lvalue(walk, expression)) {
        /* A temporary; or an lvalue of a rare kind, through which a variable could change unseen. */
        if (expression.kind == CXCursor_GenericSelectionExpr)
            walk->has_given_up = true;
        escape(walk, evaluate(walk, expression));
        return (struct place){UNKNOWN_VALUE, type_of(expression), false};
    }
    switch (expression.kind) {
    case CXCursor_DeclRefExpr:
        return place_of_declaration(walk, clang_getCursorReferenced(expression));
    case CXCursor_MemberRefExpr:
        return find_member(walk, expression);
    case CXCursor_ArraySubscriptExpr:
        return find_element(walk, expression);
    case CXCursor_UnaryOperator:
        return (struct place){evaluate(walk, child_at(expression, 0)), type_of(expression), false};
    default:
        return find_components(walk, expression, lane_of(swizzle_of(walk, expression)));
    }
}

static struct value evaluate_constant(struct walk *walk, CXCursor expression)
{
    int64_t constant;
    return integer_value(expression, &constant) ? integer(term_constant(&walk->terms, constant)) : UNKNOWN_VALUE;
}

static struct value evaluate_lvalue(struct walk *walk, CXCursor expression)
{
    CXCursor declaration = clang_getNullCursor();
    if (expression.kind == CXCursor_DeclRefExpr)
        declaration = clang_getCursorReferenced(expression);
    struct integer_type type;
    bool is_constant = declaration.kind == CXCursor_VarDecl && space_of(type_of(declaration)) == SPACE_CONSTANT &&
                       integer_type_of(type_of(declaration), &type);
    if (declaration.kind == CXCursor_EnumConstantDecl || is_constant)
        return evaluate_constant(walk, is_constant ? declaration : expression);
    struct place place = find_place(walk, expression);
    bool is_array = is_pointer_type(place.type) && place.type.kind != CXType_Pointer;
    if (is_array && declaration.kind != CXCursor_ParmDecl)
        return place.pointer;
    struct value value = load(walk, place, expression);
    return place.is_partial ? UNKNOWN_VALUE : value;
}

static term_id compare(struct terms *terms, const char *symbol, struct integer_type type, term_id a, term_id b)
{
    bool is_equality = symbol[0] == '=' || symbol[0] == '!', is_swapped = is(symbol, ">") || is(symbol, "<=");
    term_id result = term_operation(terms, is_equality ? OPERATION_EQUAL : OPERATION_LESS, type, is_swapped ? b : a,
                                    is_swapped ? a : b);
    return symbol[1] && symbol[0] != '=' ? term_not(terms, result) : result;
}

static bool is_comparison(const char *symbol)
{
    return is(symbol, "<") || is(symbol, ">") || (strchr("<>=!", symbol[0]) && is(symbol + 1, "="));
}

static struct value compare_values(struct walk *walk, const char *symbol, CXType type, struct value a, struct value b)
{
    struct integer_type integers = LONG_TYPE;
    bool are_integers = a.kind == VALUE_INTEGER && b.kind == VALUE_INTEGER && integer_type_of(type, &integers);
    if (are_integers || (is_pointer(a) && a.kind == b.kind && a.target == b.target))
        return integer(compare(&walk->terms, symbol, integers, a.term, b.term));
    if (is_pointer_type(type) && (a.kind == VALUE_NOTHING || b.kind == VALUE_NOTHING) && strchr("=!", symbol[0])) {
        term_id is_set = truth_of(walk, a.kind == VALUE_NOTHING ? b : a);
        return integer(symbol[0] == '!' ? is_set : term_not(&walk->terms, is_set));
    }
    return integer(term_unknown(&walk->terms, TRUTH_TYPE));
}

static struct value subtract_pointers(struct walk *walk, struct value a, struct value b, int64_t stride)
{
    struct terms *terms = &walk->terms;
    if (is_pointer(a) && a.kind == b.kind && a.target == b.target) {
        term_id bytes = term_operation(terms, OPERATION_SUBTRACT, LONG_TYPE, a.term, b.term);
        return integer(term_operation(terms, OPERATION_DIVIDE, LONG_TYPE, bytes, term_constant(terms, stride)));
    }
    /* The difference leads from one object to the other. */
    escape(walk, a);
    escape(walk, b);
    return UNKNOWN_VALUE;
}

struct operand {
    struct value value;
    CXType type;
};

/* `symbol` is the operator's first character. Clang has converted the right operand to the type of the arithmetic. */
static struct value calculate(struct walk *walk, char symbol, struct operand a, struct operand b)
{
    static const char symbols[] = "+-*/%<>&|^"; /* in the order of enum operation */
    if (is_pointer_type(a.type) && is_pointer_type(b.type))
        return subtract_pointers(walk, a.value, b.value, stride_of(a.type));
    if (is_pointer_type(b.type))
        return calculate(walk, symbol, b, a);
    if (is_pointer_type(a.type))
        return advance(walk, a.value, term_of(walk, b.value), symbol == '-' ? -stride_of(a.type) : stride_of(a.type));

    struct terms *terms = &walk->terms;
    struct integer_type type;
    bool is_shift = symbol == '<' || symbol == '>';
    if (a.value.kind != VALUE_INTEGER || b.value.kind != VALUE_INTEGER ||
        !integer_type_of(is_shift ? a.type : b.type, &type))
        return UNKNOWN_VALUE;
    type = type.bits < 32 ? (struct integer_type){32, true} : type;
    term_id right = b.value.term;
    if (is_shift)
        right = term_operation(terms, OPERATION_BIT_AND, LONG_TYPE, right, term_constant(terms, type.bits - 1));
    enum operation operation = OPERATION_ADD + (unsigned)(strchr(symbols, symbol) - symbols);
    return integer(term_operation(terms, operation, type, term_convert(terms, type, a.value.term), right));
}

/* Evaluates each side on the paths that take it. A null cursor stands for the value of the test. */
static struct value evaluate_branches(struct walk *walk, term_id test, CXCursor if_true, CXCursor if_false)
{
    struct state other = fork_state(walk, term_not(&walk->terms, test));
    walk->state.reached = term_and(&walk->terms, walk->state.reached, test);
    bool is_logical = clang_Cursor_isNull(if_true) || clang_Cursor_isNull(if_false);
    struct value values[2] = {integer(TERM_TRUE), integer(TERM_FALSE)};
    for (int side = 0; side < 2; side++) {
        CXCursor expression = side ? if_false : if_true;
        if (!clang_Cursor_isNull(expression)) {
            values[side] = evaluate(walk, expression);
            values[side] = is_logical ? integer(truth_of(walk, values[side])) : values[side];
        }
        struct state finished = walk->state;
        walk->state = other;
        other = finished;
    }
    bool is_true_dead = walk->state.reached == TERM_FALSE, is_false_dead = other.reached == TERM_FALSE;
    merge_state(walk, other);
    return choose(walk, is_true_dead ? TERM_FALSE : is_false_dead ? TERM_TRUE : test, values[0], values[1]);
}

static struct value evaluate_binary(struct walk *walk, CXCursor expression, const char *symbol)
{
    CXCursor left = child_at(expression, 0), right = child_at(expression, 1), none = clang_getNullCursor();
    if (is(symbol, "&&") || is(symbol, "||")) {
        term_id test = truth_of(walk, evaluate(walk, left));
        /* On vectors both sides are always evaluated, which an unknown test allows for. */
        test = is_vector(type_of(expression)) ? term_unknown(&walk->terms, TRUTH_TYPE) : test;
        return evaluate_branches(walk, test, symbol[0] == '&' ? right : none, symbol[0] == '&' ? none : right);
    }
    if (is(symbol, "=") || expression.kind == CXCursor_CompoundAssignOperator) {
        struct value value = evaluate(walk, right);
        struct place place = find_place(walk, left);
        if (symbol[1]) {
            struct operand old = {load(walk, place, left), place.type};
            value = convert(walk, calculate(walk, symbol[0], old, (struct operand){value, type_of(right)}), place.type);
        }
        store(walk, place, value, left);
        return value;
    }
    struct operand a = {evaluate(walk, left), type_of(left)}, b = {evaluate(walk, right), type_of(right)};
    if (is(symbol, ","))
        return b.value;
    return is_comparison(symbol) ? compare_values(walk, symbol, a.type, a.value, b.value)
                                 : calculate(walk, symbol[0], a, b);
}

static struct value evaluate_step(struct walk *walk, CXCursor expression, char symbol)
{
    CXCursor operand = child_at(expression, 0);
    struct place place = find_place(walk, operand);
    struct value old = load(walk, place, operand), one = integer(TERM_TRUE), new;
    if (is_pointer_type(place.type))
        new = advance(walk, old, TERM_TRUE, symbol == '-' ? -stride_of(place.type) : stride_of(place.type));
    else
        new = calculate(walk, symbol, (struct operand){old, place.type}, (struct operand){one, place.type});
    new = convert(walk, new, place.type);
    store(walk, place, new, operand);
    return is_postfix(walk->unit, expression) ? old : new;
}

static struct value evaluate_unary(struct walk *walk, CXCursor expression, const char *symbol)
{
    struct terms *terms = &walk->terms;
    if (is(symbol, "++") || is(symbol, "--"))
        return evaluate_step(walk, expression, symbol[0]);
    if (is(symbol, "&"))
        return find_place(walk, child_at(expression, 0)).pointer;
    struct value value = evaluate(walk, child_at(expression, 0));
    struct integer_type type;
    if (is(symbol, "!"))
        return integer(term_not(terms, truth_of(walk, value)));
    if (is(symbol, "+"))
        return value;
    if (value.kind != VALUE_INTEGER || !integer_type_of(type_of(expression), &type))
        return UNKNOWN_VALUE;
    term_id from = is(symbol, "~") ? term_convert(terms, type, term_constant(terms, -1)) : TERM_FALSE;
    return integer(term_operation(terms, OPERATION_SUBTRACT, type, from, value.term));
}

static struct value evaluate_operator(struct walk *walk, CXCursor expression)
{
    const char *symbol = operator_of(walk->unit, expression);
    if (!*symbol) {
        struct value constant = evaluate_constant(walk, expression);
        walk->has_given_up |= constant.kind != VALUE_INTEGER;
        return constant;
    }
    return expression.kind == CXCursor_UnaryOperator ? evaluate_unary(walk, expression, symbol)
                                                     : evaluate_binary(walk, expression, symbol);
}

/* Of all that can be listed in braces, only a vector of up to four integers is followed. */
static struct value evaluate_list(struct walk *walk, CXCursor expression)
{
    CXType type = type_of(expression);
    cursor_list children = children_of(expression);
    struct value list = {.kind = VALUE_LANES};
    bool has_lanes = is_vector(type) && clang_getNumElements(type) == (long long)children.count &&
                     children.count <= LENGTH(list.lanes);
    for (size_t i = 0; i < children.count; i++) {
        struct value value =
            clang_isExpression(children.items[i].kind) ? evaluate(walk, children.items[i]) : UNKNOWN_VALUE;
        escape(walk, value);
        has_lanes = has_lanes && value.kind == VALUE_INTEGER;
        if (has_lanes)
            list.lanes[i] = convert(walk, value, clang_getCanonicalType(clang_getElementType(type))).term;
    }
    free(children.items);
    if (!has_lanes)
        return UNKNOWN_VALUE;
    list.target = (uint32_t)size_of(clang_getElementType(type));
    return list;
}

static struct value evaluate_cast(struct walk *walk, CXCursor expression)
{
    CXCursor operand = last_child(expression);
    struct value value = evaluate(walk, operand);
    bool is_aggregate = value.kind == VALUE_LANES || value.kind == VALUE_ARGUMENT;
    return is_aggregate && !is_implicit_cast(expression) && expression.kind != CXCursor_CompoundLiteralExpr
               ? UNKNOWN_VALUE
               : value;
}

/* An implicit cast, as_int() and its kin, `a ?: b`, or a designated initialiser. */
static struct value evaluate_unexposed(struct walk *walk, CXCursor expression)
{
    cursor_list children = children_of(expression);
    size_t count = children.count;
    bool is_cast = count == 1 && clang_isExpression(children.items[0].kind) && type_of(expression).kind != CXType_Void;
    free(children.items);
    if (is_cast)
        return evaluate_cast(walk, expression);
    /* Whatever else has a value may leave out some of its operands. */
    walk->has_given_up |= count > 1 && type_of(expression).kind != CXType_Void;
    return evaluate_list(walk, expression);
}

static struct value evaluate_by_kind(struct walk *walk, CXCursor expression)
{
    if (is_lvalue(walk, expression))
        return evaluate_lvalue(walk, expression);
    switch (expression.kind) {
    case CXCursor_IntegerLiteral:
    case CXCursor_CharacterLiteral:
    case CXCursor_CXXBoolLiteralExpr:
    case CXCursor_UnaryExpr:
        return evaluate_constant(walk, expression);
    case CXCursor_FloatingLiteral:
    case CXCursor_StringLiteral:
        return UNKNOWN_VALUE;
    case CXCursor_ParenExpr:
        return evaluate(walk, child_at(expression, 0));
    case CXCursor_CStyleCastExpr:
    case CXCursor_CompoundLiteralExpr:
        return evaluate_cast(walk, expression);
    case CXCursor_UnexposedExpr:
        return evaluate_unexposed(walk, expression);
    case CXCursor_InitListExpr:
        return evaluate_list(walk, expression);
    case CXCursor_UnaryOperator:
    case CXCursor_BinaryOperator:
    case CXCursor_CompoundAssignOperator:
        return evaluate_operator(walk, expression);
    case CXCursor_ConditionalOperator:
        return evaluate_branches(walk, truth_of(walk, evaluate(walk, child_at(expression, 0))), child_at(expression, 1),
                                 child_at(expression, 2));
    case CXCursor_CallExpr:
        return evaluate_call(walk, expression);
    default:
        walk->has_given_up = true;
        return UNKNOWN_VALUE;
    }
}

struct value evaluate(struct walk *walk, CXCursor expression)
{
    if (!enter_cursor(walk))
        return UNKNOWN_VALUE;
    struct value value = convert(walk, evaluate_by_kind(walk, expression), type_of(expression));
    leave_cursor(walk);
    return value;
}
