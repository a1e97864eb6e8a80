/* The part of syntax.h that is about types. */
#include "parse/syntax.h"
#include "parse/tokens.h"

#include <string.h>

CXType type_of(CXCursor cursor)
{
    return clang_getCanonicalType(clang_getCursorType(cursor));
}

CXType pointee_of(CXType type)
{
    type = clang_getCanonicalType(type);
    return clang_getCanonicalType(type.kind == CXType_Pointer ? clang_getPointeeType(type)
                                                              : clang_getArrayElementType(type));
}

enum address_space space_of(CXType type)
{
    /* libclang gives the numbers of clang's own enum LangAS. */
    static const enum address_space spaces[] = {SPACE_PRIVATE,  SPACE_GLOBAL,  SPACE_LOCAL,
                                                SPACE_CONSTANT, SPACE_PRIVATE, SPACE_GENERIC};
    unsigned number = type.kind == CXType_Invalid ? 0 : clang_getAddressSpace(clang_getCanonicalType(type));
    return number < LENGTH(spaces) ? spaces[number] : SPACE_GLOBAL;
}

size_t size_of(CXType type)
{
    long long size = type.kind == CXType_Invalid ? 0 : clang_Type_getSizeOf(type);
    return size > 0 && clang_getCanonicalType(type).kind != CXType_Void ? (size_t)size : 0;
}

static bool is_qualifier(struct token token)
{
    static const char *const qualifiers[] = {"const",        "volatile",  "restrict",   "__global",    "__local",
                                             "__constant",   "__private", "__generic",  "__read_only", "__write_only",
                                             "__read_write", "read_only", "write_only", "read_write",  "pipe"};
    for (size_t i = 0; i < LENGTH(qualifiers); i++) {
        if (token_is(token, qualifiers[i]))
            return true;
    }
    return false;
}

const char *written_type_name(CXType type)
{
    const char *spelling = take_string(clang_getTypeSpelling(type));
    if (strstr(spelling, "(unnamed") || strstr(spelling, "(anonymous"))
        return strstr(spelling, "union") ? "union" : strstr(spelling, "enum") ? "enum" : "struct";
    struct text name = {0};
    bool follows_word = false;
    for (struct token token = token_at(spelling); token.length; token = token_after(token)) {
        if (is_qualifier(token))
            continue;
        if (token_is(token, "unsigned") && token_is_identifier(token_after(token))) {
            text_printf(&name, "u");
            continue;
        }
        text_printf(&name, "%s%.*s", follows_word && token_is_identifier(token) ? " " : "", (int)token.length,
                    token.start);
        follows_word = token_is_identifier(token);
    }
    return text_string(&name);
}

const char *type_name(CXType type)
{
    type = clang_getCanonicalType(type);
    switch (type.kind) {
    case CXType_SChar:
        return "char";
    case CXType_ExtVector:
    case CXType_Vector:
        return format("%s%lld", type_name(clang_getElementType(type)), clang_getNumElements(type));
    case CXType_Pointer:
        return format("%s*", type_name(pointee_of(type)));
    case CXType_ConstantArray: {
        const char *element = type_name(pointee_of(type));
        int stem = (int)strcspn(element, "[");
        return format("%.*s[%lld]%s", stem, element, clang_getArraySize(type), element + stem);
    }
    default:
        return written_type_name(type);
    }
}
