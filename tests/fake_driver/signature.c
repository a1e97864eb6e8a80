/* Finds `kernel void name(...)` in source text. It knows nothing of comments or the preprocessor. */
#include "driver.h"

#include <ctype.h>
#include <stdio.h>

static const struct qualifier {
    const char *word;
    cl_uint address, access;
    cl_bitfield type;
} qualifiers[] = {
    {"global", .address = CL_KERNEL_ARG_ADDRESS_GLOBAL},
    {"local", .address = CL_KERNEL_ARG_ADDRESS_LOCAL},
    {"private", .address = CL_KERNEL_ARG_ADDRESS_PRIVATE},
    {"constant", .address = CL_KERNEL_ARG_ADDRESS_CONSTANT, .type = CL_KERNEL_ARG_TYPE_CONST},
    {"read_only", .access = CL_KERNEL_ARG_ACCESS_READ_ONLY},
    {"write_only", .access = CL_KERNEL_ARG_ACCESS_WRITE_ONLY},
    {"read_write", .access = CL_KERNEL_ARG_ACCESS_READ_WRITE},
    {"const", .type = CL_KERNEL_ARG_TYPE_CONST},
    {"restrict", .type = CL_KERNEL_ARG_TYPE_RESTRICT},
    {"volatile", .type = CL_KERNEL_ARG_TYPE_VOLATILE},
    {"pipe", .type = CL_KERNEL_ARG_TYPE_PIPE},
};

/* A word or one other character. Returns false at the end of the text. */
static bool next_token(const char **cursor, char token[MAX_NAME])
{
    const char *start = *cursor + strspn(*cursor, " \t\r\n"), *end = start;
    while (isalnum((unsigned char)*end) || *end == '_')
        end++;
    if (end == start && *end)
        end++;
    snprintf(token, MAX_NAME, "%.*s", (int)(end - start), start);
    *cursor = end;
    return end > start;
}

static bool is_keyword(const char *token, const char *word)
{
    return strcmp(strncmp(token, "__", 2) == 0 ? token + 2 : token, word) == 0;
}

static bool qualify(struct parameter *parameter, const char *token)
{
    for (const struct qualifier *qualifier = qualifiers; qualifier < qualifiers + LENGTH(qualifiers); qualifier++) {
        if (is_keyword(token, qualifier->word)) {
            parameter->address = qualifier->address ? qualifier->address : parameter->address;
            parameter->access = qualifier->access ? qualifier->access : parameter->access;
            parameter->qualifiers |= qualifier->type;
            return true;
        }
    }
    return false;
}

/* The latest word is the name, until another shows that it was part of the type. */
static void add_word(struct parameter *parameter, const char token[MAX_NAME])
{
    char *type = parameter->type;
    if (strcmp(type, "unsigned") == 0 && parameter->name[0] != '*')
        type[1] = '\0';
    else if (*type && parameter->name[0] != '*')
        strncat(type, " ", MAX_NAME - 1 - strlen(type));
    size_t length = strlen(type);
    snprintf(type + length, MAX_NAME - length, "%.*s", (int)(MAX_NAME - 1 - length), parameter->name);
    memcpy(parameter->name, token, MAX_NAME);
}

static void apply_defaults(struct parameter *parameter)
{
    bool is_object =
        strncmp(parameter->type, "image", strlen("image")) == 0 || (parameter->qualifiers & CL_KERNEL_ARG_TYPE_PIPE);
    if (!parameter->address)
        parameter->address = is_object ? CL_KERNEL_ARG_ADDRESS_GLOBAL : CL_KERNEL_ARG_ADDRESS_PRIVATE;
    if (!parameter->access)
        parameter->access = is_object ? CL_KERNEL_ARG_ACCESS_READ_ONLY : CL_KERNEL_ARG_ACCESS_NONE;
}

static void parse_parameters(const char **cursor, struct signature *signature)
{
    struct parameter parameter = {0};
    for (char token[MAX_NAME] = ""; *token != ')' && next_token(cursor, token);) {
        if (*token == ',' || *token == ')') {
            apply_defaults(&parameter);
            if (parameter.type[0] && signature->count < MAX_PARAMETERS)
                signature->parameters[signature->count++] = parameter;
            parameter = (struct parameter){0};
        } else if (!qualify(&parameter, token)) {
            add_word(&parameter, token);
        }
    }
}

bool signature_next(const char **cursor, struct signature *signature)
{
    char token[MAX_NAME] = "";
    bool is_kernel = false;
    *signature = (struct signature){0};
    while (next_token(cursor, token)) {
        is_kernel |= is_keyword(token, "kernel");
        for (int axis = 0; axis < 3 && is_keyword(token, "reqd_work_group_size"); axis++) {
            char number[MAX_NAME];
            next_token(cursor, number); /* the parenthesis or comma */
            next_token(cursor, number);
            signature->required_size[axis] = strtoul(number, NULL, 0);
        }
        if (is_kernel && is_keyword(token, "void") && next_token(cursor, signature->name) &&
            next_token(cursor, token)) {
            if (settings.personality->renames_step && strcmp(signature->name, "step") == 0)
                memcpy(signature->name, "_cl_step", sizeof "_cl_step");
            parse_parameters(cursor, signature);
            return true;
        }
    }
    return false;
}
