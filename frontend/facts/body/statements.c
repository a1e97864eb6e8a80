/* Executes statements, other than loops. */
#include "facts/body/walk.h"

void jump_if(struct walk *walk, term_id condition, enum jump_kind kind, CXCursor label)
{
    if (condition != TERM_FALSE && walk->state.reached != TERM_FALSE)
        APPEND(walk->jumps, (struct jump){kind, label, fork_state(walk, condition)});
    walk->state.reached = term_and(&walk->terms, walk->state.reached, term_not(&walk->terms, condition));
}

/* The latest comes first, since its condition has the most in common with the present path's. */
void land_jumps(struct walk *walk, size_t first, enum jump_kind kind, CXCursor label)
{
    for (size_t i = walk->jumps.count; i-- > first;) {
        struct jump jump = walk->jumps.items[i];
        if (jump.kind != kind || (kind == JUMP_GOTO && !clang_equalLocations(clang_getCursorLocation(jump.label),
                                                                             clang_getCursorLocation(label))))
            continue;
        for (size_t j = i + 1; j < walk->jumps.count; j++)
            walk->jumps.items[j - 1] = walk->jumps.items[j];
        walk->jumps.count--;
        merge_state(walk, jump.state);
    }
}

static void execute_declarations(struct walk *walk, CXCursor statement)
{
    cursor_list children = children_of(statement);
    for (size_t i = 0; i < children.count; i++) {
        CXCursor declaration = children.items[i];
        if (declaration.kind != CXCursor_VarDecl)
            continue;
        CXCursor initialiser = clang_Cursor_getVarDeclInitializer(declaration);
        CXType type = type_of(declaration);
        struct value value = {.kind = VALUE_NOTHING};
        if (!clang_Cursor_isNull(initialiser) && !clang_Cursor_hasVarDeclGlobalStorage(declaration))
            value = evaluate(walk, initialiser);
        else if (type.kind != CXType_Pointer)
            value = UNKNOWN_VALUE;
        if (is_followed(declaration))
            declare(walk, declaration, type, convert(walk, value, type));
        else
            escape(walk, value);
    }
    free(children.items);
}

static void execute_if(struct walk *walk, CXCursor statement)
{
    term_id test = truth_of(walk, evaluate(walk, child_at(statement, 0)));
    struct state other = fork_state(walk, term_not(&walk->terms, test));
    walk->state.reached = term_and(&walk->terms, walk->state.reached, test);
    execute(walk, child_at(statement, 1));
    struct state taken = walk->state;
    walk->state = other;
    execute(walk, child_at(statement, 2));
    merge_state(walk, taken);
}

struct switch_entry {
    struct state state; /* before its body */
    CXType type;
    term_id value, has_case;
    size_t labels_missed;
};

static term_id matches_case(struct walk *walk, term_id value, CXCursor label, CXType type)
{
    int64_t constant = 0;
    bool is_range = !clang_Cursor_isNull(child_at(label, 2));
    walk->has_given_up |= is_range || !integer_value(child_at(label, 0), &constant);
    struct value wanted = convert(walk, integer(term_constant(&walk->terms, constant)), type);
    return term_operation(&walk->terms, OPERATION_EQUAL, LONG_TYPE, value, wanted.term);
}

static void enter_case(struct walk *walk, struct switch_entry *entry, term_id condition)
{
    struct state present = walk->state;
    walk->state = entry->state;
    struct state entering = fork_state(walk, condition);
    walk->state = present;
    merge_state(walk, entering);
    entry->labels_missed--;
}

/* Lets in the paths that jump to the labels in front of a statement, and returns the statement. */
static CXCursor pass_labels(struct walk *walk, CXCursor statement, size_t first_jump, struct switch_entry *entry)
{
    for (;; statement = last_child(statement)) {
        if (statement.kind == CXCursor_LabelStmt)
            land_jumps(walk, first_jump, JUMP_GOTO, statement);
        else if (entry && statement.kind == CXCursor_CaseStmt)
            enter_case(walk, entry, matches_case(walk, entry->value, statement, entry->type));
        else if (entry && statement.kind == CXCursor_DefaultStmt)
            enter_case(walk, entry, term_not(&walk->terms, entry->has_case));
        else
            return statement;
    }
}

/* `entry` is NULL unless it is the body of a switch. */
static void execute_block(struct walk *walk, CXCursor block, struct switch_entry *entry)
{
    size_t variable_count = walk->variables.count, first_jump = walk->jumps.count;
    cursor_list children = children_of(block);
    for (size_t i = 0; i < children.count && !walk->has_given_up; i++)
        execute(walk, pass_labels(walk, children.items[i], first_jump, entry));
    free(children.items);
    forget_variables(walk, variable_count);
}

struct case_search {
    struct walk *walk;
    struct switch_entry *entry;
    bool has_default;
};

static enum CXChildVisitResult find_cases(CXCursor cursor, CXCursor parent, CXClientData data)
{
    (void)parent;
    struct case_search *search = data;
    struct switch_entry *entry = search->entry;
    if (cursor.kind == CXCursor_CaseStmt)
        entry->has_case = term_or(&search->walk->terms, entry->has_case,
                                  matches_case(search->walk, entry->value, cursor, entry->type));
    search->has_default |= cursor.kind == CXCursor_DefaultStmt;
    entry->labels_missed += cursor.kind == CXCursor_CaseStmt || cursor.kind == CXCursor_DefaultStmt;
    return clang_isStatement(cursor.kind) && cursor.kind != CXCursor_SwitchStmt ? CXChildVisit_Recurse
                                                                                : CXChildVisit_Continue;
}

static void execute_switch(struct walk *walk, CXCursor statement)
{
    CXCursor test = child_at(statement, 0), body = child_at(statement, 1);
    struct value value = evaluate(walk, test);
    if (body.kind != CXCursor_CompoundStmt || value.kind != VALUE_INTEGER) {
        walk->has_given_up = true;
        return;
    }
    struct switch_entry entry = {fork_state(walk, TERM_TRUE), type_of(test), value.term, TERM_FALSE, 0};
    struct case_search search = {walk, &entry, false};
    clang_visitChildren(body, find_cases, &search);
    size_t first_jump = walk->jumps.count;
    if (!search.has_default)
        jump_if(walk, term_not(&walk->terms, entry.has_case), JUMP_BREAK, clang_getNullCursor());
    walk->state.reached = TERM_FALSE;
    execute_block(walk, body, &entry);
    land_jumps(walk, first_jump, JUMP_BREAK, clang_getNullCursor());
    if (walk->jumps.count == first_jump && walk->state.reached != TERM_FALSE)
        walk->state.reached = entry.state.reached;
    /* Labels inside a nested statement, as in Duff's device. */
    walk->has_given_up |= entry.labels_missed;
    free(entry.state.values.items);
}

static void execute_return(struct walk *walk, CXCursor statement)
{
    CXCursor result = child_at(statement, 0);
    if (!clang_Cursor_isNull(result)) {
        struct value value = evaluate(walk, result);
        walk->state.values.items[walk->result] = value;
    }
    jump_if(walk, TERM_TRUE, JUMP_RETURN, clang_getNullCursor());
}

static void execute_by_kind(struct walk *walk, CXCursor statement)
{
    switch (statement.kind) {
    case CXCursor_NullStmt:
        break;
    case CXCursor_CompoundStmt:
        execute_block(walk, statement, NULL);
        break;
    case CXCursor_DeclStmt:
        execute_declarations(walk, statement);
        break;
    case CXCursor_IfStmt:
        execute_if(walk, statement);
        break;
    case CXCursor_SwitchStmt:
        execute_switch(walk, statement);
        break;
    case CXCursor_ForStmt:
    case CXCursor_WhileStmt:
    case CXCursor_DoStmt:
        execute_loop(walk, statement);
        break;
    case CXCursor_ReturnStmt:
        execute_return(walk, statement);
        break;
    case CXCursor_BreakStmt:
    case CXCursor_ContinueStmt:
        jump_if(walk, TERM_TRUE, statement.kind == CXCursor_BreakStmt ? JUMP_BREAK : JUMP_CONTINUE, statement);
        break;
    case CXCursor_GotoStmt:
        jump_if(walk, TERM_TRUE, JUMP_GOTO, clang_getCursorReferenced(statement));
        break;
    case CXCursor_UnexposedStmt: /* a statement with an attribute, or under `#pragma unroll` */
        execute(walk, last_child(statement));
        break;
    default:
        walk->has_given_up |= !clang_isExpression(statement.kind);
        evaluate(walk, statement);
    }
}

void execute(struct walk *walk, CXCursor statement)
{
    if (clang_Cursor_isNull(statement) || !enter_cursor(walk))
        return;
    execute_by_kind(walk, statement);
    leave_cursor(walk);
}
