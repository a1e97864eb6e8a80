/* What libclang leaves out or makes awkward, the same from version 14 on. */
#pragma once

#include "parse/unit.h"

/* Disposes of it. */
const char *take_string(CXString string);
const char *name_of(CXCursor cursor);

typedef LIST(CXCursor) cursor_list;

/* Free the items where it adds up. For `a ?: b`, libclang gives `a` three times. */
cursor_list children_of(CXCursor cursor);

/* A null cursor if there is none. The operand of a cast and a variable's initialiser are the last child. */
CXCursor child_at(CXCursor cursor, size_t index);
CXCursor last_child(CXCursor cursor);

/* The unit's own declarations at program scope, without those of clang's headers. */
cursor_list declarations_of(const struct unit *unit);

/* Whether it is the definition of a kernel. */
bool is_kernel(CXCursor cursor);

/* Whether a function is one of the language's, and not declared by the unit. */
bool is_builtin(const struct unit *unit, CXCursor function);

/* Bytes of the unit's text; `end` is past the last. What comes from one of the language's macros has its name's span.
 */
struct span {
    unsigned start, end;
};

/* 0 outside the unit's text. */
unsigned offset_of(const struct unit *unit, CXSourceLocation location);
struct span span_of(const struct unit *unit, CXCursor cursor);

/* As preprocessed. */
const char *text_of(const struct unit *unit, CXCursor cursor);

/* Of a unary, binary or compound assignment operator: "+", "<<=", "++". It is "" inside one of the language's macros,
 * such as INT_MIN, so try integer_value() first. */
const char *operator_of(const struct unit *unit, CXCursor cursor);
bool is_postfix(const struct unit *unit, CXCursor unary);

bool is_implicit_cast(CXCursor cursor);

/* Without parentheses and implicit casts. */
CXCursor strip(CXCursor cursor);

/* Whether clang can fold it to an integer. It also folds what has side effects, such as `(i++, 1)`. */
bool integer_value(CXCursor cursor, int64_t *value);

/* Canonical. A parameter that is written as an array still has an array type. */
CXType type_of(CXCursor cursor);

/* What a pointer points at, or the element of an array. Canonical, and CXType_Invalid for other types. */
CXType pointee_of(CXType type);

enum address_space { SPACE_PRIVATE, SPACE_GLOBAL, SPACE_CONSTANT, SPACE_LOCAL, SPACE_GENERIC };

/* Where an object of that type is. */
enum address_space space_of(CXType type);

/* 0 if it has none. */
size_t size_of(CXType type);

/* As OpenCL C has it, resolved and without qualifiers: "uint", "float4", "struct particle", "image2d_t". */
const char *type_name(CXType type);

/* As written, without qualifiers. */
const char *written_type_name(CXType type);
