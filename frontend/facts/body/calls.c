/* Follows calls into the functions of the unit. */
#include "facts/body/walk.h"

struct value run_function(struct walk *walk, CXCursor function, const struct value *arguments)
{
    size_t outer_result = walk->result, first_jump = walk->jumps.count;
    term_id reached = walk->state.reached;
    walk->result = walk->variables.count;
    declare(walk, clang_getNullCursor(), clang_getCanonicalType(clang_getCursorResultType(function)),
            (struct value){.kind = VALUE_NOTHING});
    for (int i = 0; i < clang_Cursor_getNumArguments(function); i++) {
        CXCursor parameter = clang_Cursor_getArgument(function, (unsigned)i);
        declare(walk, parameter, type_of(parameter), arguments[i]);
    }
    execute(walk, last_child(function));
    land_jumps(walk, first_jump, JUMP_RETURN, clang_getNullCursor());
    /* What is left is a goto that leads back, or into a block. */
    walk->has_given_up |= walk->jumps.count > first_jump;

    struct value result = walk->state.values.items[walk->result];
    forget_variables(walk, walk->result);
    walk->result = outer_result;
    if (walk->state.reached != TERM_FALSE)
        walk->state.reached = reached;
    return result;
}

/* One that another unit defines. */
static void call_unseen(struct walk *walk, const struct value *arguments, size_t count)
{
    for (size_t i = 0; i < count; i++)
        escape(walk, arguments[i]);
    walk->body.known_dimensions = ALL_DIMENSIONS;
    walk->body.may_have_barrier = walk->body.may_count_items = true;
}

struct value evaluate_call(struct walk *walk, CXCursor call)
{
    CXCursor function = clang_getCursorReferenced(call), definition = clang_getCursorDefinition(function);
    int count = clang_Cursor_getNumArguments(call);
    if (function.kind != CXCursor_FunctionDecl || count < 0) {
        walk->has_given_up = true;
        return UNKNOWN_VALUE;
    }
    struct value *arguments = NEW(struct value, (size_t)count + 1), result = UNKNOWN_VALUE;
    for (int i = 0; i < count; i++)
        arguments[i] = evaluate(walk, clang_Cursor_getArgument(call, (unsigned)i));
    if (is_builtin(walk->unit, function)) {
        CXString name = clang_getCursorSpelling(function);
        result = evaluate_builtin(walk, call, clang_getCString(name), arguments, (size_t)count);
        clang_disposeString(name);
    } else if (clang_Cursor_getNumArguments(definition) == count) {
        result = run_function(walk, definition, arguments);
    } else {
        call_unseen(walk, arguments, (size_t)count);
    }
    free(arguments);
    return result;
}
