/* Headings, bodies and calls of the checked functions. */
#include "rewrite/functions.h"

#include "parse/tokens.h"
#include "rewrite/inlining.h"
#include "rewrite/pass.h"
#include "rewrite/pointers.h"

#include <string.h>

const char *name_of_copy(const struct function *function)
{
    return function->number ? format("focal_%u_%s", function->number, function->name)
                            : format("focal_twin_%s", function->name);
}

unsigned end_of_leading_pragmas(const struct rewriter *rewriter, const struct function *function)
{
    const char *text = rewriter->program.text, *end = text + function->body->start + 1;
    for (struct token hash; hash = token_at(end), token_is(hash, "#"); end = strchrnul(hash.start, '\n')) {
        const char *line = copy_text(hash.start, strcspn(hash.start, "\n"));
        if (!strstr(line, "FP_CONTRACT") && !strstr(line, "clang fp"))
            break;
    }
    return (unsigned)(end - text);
}

static void put_statements(struct rewriter *rewriter, struct node *body)
{
    unsigned at = end_of_leading_pragmas(rewriter, rewriter->function);
    FOR_EACH_NODE (statement, body) {
        put_text(rewriter, at, statement->start);
        emit(rewriter, statement);
        at = statement->end;
    }
    put_text(rewriter, at, body->end - 1);
}

const char *copy_body(struct rewriter *rewriter, struct function *function)
{
    struct text body = {0};
    rewriter->function = function;
    rewriter->locals = (struct text){0};
    rewriter->out = &body;
    enter_pointers(rewriter);
    FOR_EACH_PASS (pass, rewriter)
        if ((*pass)->enter)
            (*pass)->enter(rewriter);
    put_statements(rewriter, function->body);
    if (function == rewriter->kernel) {
        put(rewriter, "focal_end:;\n");
        FOR_EACH_PASS (pass, rewriter)
            if ((*pass)->leave_kernel)
                (*pass)->leave_kernel(rewriter);
    }
    rewriter->out = NULL;
    return format("%s%s", text_string(&rewriter->locals), text_string(&body));
}

static bool is_linkage(struct token token)
{
    static const char *const words[] = {"static", "extern", "inline", "__inline", "__inline__", "kernel", "__kernel"};
    for (size_t i = 0; i < LENGTH(words); i++)
        if (token_is(token, words[i]))
            return true;
    return false;
}

/* A checked function is not free of side effects, nor a kernel any more. */
static bool is_outdated_attribute(const char *start, const char *end)
{
    const char *attribute = copy_text(start, (size_t)(end - start));
    return strstr(attribute, "const") || strstr(attribute, "pure") || strstr(attribute, "_group_size") ||
           strstr(attribute, "vec_type_hint");
}

static void put_specifiers(struct rewriter *rewriter, unsigned start, unsigned end)
{
    const char *text = rewriter->program.text;
    for (struct token token = token_at(text + start); token.length && token.start < text + end;) {
        bool is_attribute = starts_with(token.start, "__attribute");
        const char *stop = is_attribute ? end_of_parentheses(token.start) : token.start + token.length;
        if (is_attribute ? !is_outdated_attribute(token.start, stop) : !is_linkage(token))
            put(rewriter, "%.*s ", (int)(stop - token.start), token.start);
        token = token_at(stop);
    }
}

static void put_helper_parameters(struct rewriter *rewriter, const struct function *function)
{
    put(rewriter, "FOCAL_CONTEXT, uint focal_path");
    if (!rewriter->follows_pointers)
        return;
    for (const struct variable *variable = function->variables; variable; variable = variable->next)
        if (variable->parameter >= 0 && variable->shape == SHAPE_POINTER)
            put(rewriter, ", const __private struct focal_bounds *focal_given%d", variable->parameter);
    if (function->returns_pointer)
        put(rewriter, ", __private struct focal_bounds *focal_returned");
}

void put_heading(struct rewriter *rewriter, const struct function_text *text, const char *more)
{
    const struct function *function = text->function;
    bool is_twin = function == rewriter->kernel;
    if (is_twin) {
        put_text(rewriter, text->start, text->name);
    } else {
        put(rewriter, "%s ", stays_out_of_line(rewriter, function) ? "FOCAL_OUT_OF_LINE" : "FOCAL_CALLED");
        put_specifiers(rewriter, text->start, text->name);
    }
    put(rewriter, "%s", name_of_copy(function));
    const char *code = rewriter->program.text;
    unsigned name_end = text->name + (unsigned)token_at(code + text->name).length;
    unsigned list = (unsigned)(strchrnul(code + name_end, '(') - code) + 1;
    put_text(rewriter, name_end, function->parameter_count ? text->parameters_end : list);
    put(rewriter, "%s", function->parameter_count ? ", " : "");
    if (is_twin) {
        put(rewriter, "%s", more);
        put_text(rewriter, text->parameters_end, text->body);
    } else {
        put_helper_parameters(rewriter, function);
        put_specifiers(rewriter, text->parameters_end, text->body);
    }
}

/* Bounds go by address, so the order in which the arguments are evaluated does not matter. */
void emit_call(struct rewriter *rewriter, struct node *call)
{
    struct text bounds = {0};
    const struct variable *parameter = call->callee->variables;
    put(rewriter, "%s(", name_of_copy(call->callee));
    FOR_EACH_NODE (argument, call) {
        if (rewriter->follows_pointers && parameter && parameter->shape == SHAPE_POINTER)
            text_printf(&bounds, ", &%s", bounds_of_pointer(rewriter, argument, ROWS_USUALLY));
        emit(rewriter, argument);
        put(rewriter, ", ");
        parameter = parameter ? parameter->next : NULL;
    }
    put(rewriter, "focal, focal_path + %uu%s", call->first_path, text_string(&bounds));
    if (rewriter->follows_pointers && call->callee->returns_pointer)
        put(rewriter, ", &%s", bounds_of_pointer(rewriter, call, ROWS_USUALLY));
    put(rewriter, ")");
}

void emit_kernel_return(struct rewriter *rewriter, struct node *statement)
{
    if (!statement->first) {
        put(rewriter, "goto focal_end");
        return;
    }
    put(rewriter, "do { ");
    emit(rewriter, statement->first);
    put(rewriter, "; goto focal_end; } while (0)");
}
