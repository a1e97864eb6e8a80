/* Describes parameters in the terms of clGetKernelArgInfo, and more exactly. */
#include "facts/signature.h"

#include "facts/chosen_types.h"
#include "objects/facts.h"

#include <limits.h>
#include <string.h>

static enum type_form form_of(CXType type)
{
    switch (type.kind) {
    case CXType_Record:
        return clang_getTypeDeclaration(type).kind == CXCursor_UnionDecl ? FORM_UNION : FORM_STRUCT;
    case CXType_Enum:
        return FORM_ENUM;
    case CXType_Pointer:
        return FORM_POINTER;
    case CXType_ConstantArray:
        return FORM_ARRAY;
    case CXType_ExtVector:
    case CXType_Vector:
    case CXType_Half:
        return FORM_NUMBER;
    default:
        return type.kind >= CXType_Bool && type.kind <= CXType_LongDouble ? FORM_NUMBER : FORM_OTHER;
    }
}

static size_t add_type(struct type_table *table, CXType type);

struct members {
    struct type_table *table;
    struct text records;
};

static void add_member(struct members *members, const char *name, size_t offset, CXType type)
{
    size_t number = add_type(members->table, type), record = wire_open(&members->records, "member");
    wire_put_string(&members->records, name);
    wire_put_number(&members->records, offset);
    wire_put_number(&members->records, number);
    wire_close(&members->records, record);
}

static enum CXVisitorResult add_field(CXCursor field, CXClientData members)
{
    long long bits = clang_Cursor_getOffsetOfField(field);
    const char *name = name_of(field);
    if (bits >= 0 && !clang_Cursor_isBitField(field))
        add_member(members, strchr(name, '(') ? "" : name, (size_t)bits / CHAR_BIT, clang_getCursorType(field));
    return CXVisit_Continue;
}

static size_t add_type(struct type_table *table, CXType written)
{
    /* Not the canonical types, since a typedef can change the alignment. */
    for (size_t i = 0; i < table->types.count; i++) {
        if (clang_equalTypes(table->types.items[i], written))
            return i;
    }
    CXType type = clang_getCanonicalType(written);
    enum type_form form = form_of(type);
    struct members members = {.table = table};
    if (form == FORM_ARRAY)
        add_member(&members, "", 0, pointee_of(type));
    else if (form == FORM_STRUCT || form == FORM_UNION)
        clang_Type_visitFields(type, add_field, &members);

    size_t size = form != FORM_OTHER || type.kind == CXType_Atomic ? size_of(type) : 0;
    size_t record = wire_open(table->out, "type");
    wire_put_number(table->out, form);
    wire_put_string(table->out, type_name(type));
    wire_put_number(table->out, size);
    wire_put_number(table->out, size ? (uint64_t)clang_Type_getAlignOf(written) : 0);
    text_append(table->out, text_string(&members.records), members.records.length);
    wire_close(table->out, record);
    APPEND(table->types, written);
    return table->types.count - 1;
}

static cl_kernel_arg_access_qualifier access_of(CXType type)
{
    const char *spelling = take_string(clang_getTypeSpelling(type));
    return strstr(spelling, "write_only")   ? CL_KERNEL_ARG_ACCESS_WRITE_ONLY
           : strstr(spelling, "read_write") ? CL_KERNEL_ARG_ACCESS_READ_WRITE
                                            : CL_KERNEL_ARG_ACCESS_READ_ONLY;
}

static enum parameter_kind kind_of(CXType type)
{
    static const enum parameter_kind pointers[SPACE_GENERIC + 1] = {
        [SPACE_GLOBAL] = PARAMETER_GLOBAL, [SPACE_CONSTANT] = PARAMETER_CONSTANT, [SPACE_LOCAL] = PARAMETER_LOCAL};
    if (pointee_of(type).kind != CXType_Invalid)
        return pointers[space_of(type.kind == CXType_Pointer ? pointee_of(type) : type)];
    if (type.kind >= CXType_OCLImage1dRO && type.kind <= CXType_OCLImage3dRW)
        return PARAMETER_IMAGE;
    if (type.kind == CXType_OCLSampler)
        return PARAMETER_SAMPLER;
    if (type.kind == CXType_OCLQueue)
        return PARAMETER_QUEUE;
    if (type.kind == CXType_Pipe)
        return PARAMETER_PIPE;
    return form_of(type) == FORM_OTHER ? PARAMETER_UNKNOWN : PARAMETER_VALUE;
}

/* With the typedefs that it was written with, unless one of them hides the pointer. */
static CXType written_target(CXType pointer)
{
    CXType target = pointer.kind == CXType_Pointer ? clang_getPointeeType(pointer) : clang_getArrayElementType(pointer);
    return target.kind == CXType_Invalid ? pointee_of(pointer) : target;
}

static cl_kernel_arg_type_qualifier pointer_qualifiers(CXType pointer, enum parameter_kind kind)
{
    CXType target = pointer.kind == CXType_Pointer ? pointee_of(pointer) : pointer;
    return (clang_isConstQualifiedType(target) || kind == PARAMETER_CONSTANT ? CL_KERNEL_ARG_TYPE_CONST : 0U) |
           (clang_isVolatileQualifiedType(target) ? CL_KERNEL_ARG_TYPE_VOLATILE : 0U) |
           (clang_isRestrictQualifiedType(pointer) ? CL_KERNEL_ARG_TYPE_RESTRICT : 0U);
}

static void write_parameter(struct text *out, struct type_table *table, CXCursor parameter)
{
    CXType written = clang_getCursorType(parameter), type = type_of(parameter);
    enum parameter_kind kind = kind_of(type);
    cl_kernel_arg_type_qualifier qualifiers = kind == PARAMETER_PIPE ? CL_KERNEL_ARG_TYPE_PIPE : 0;
    if (pointee_of(type).kind != CXType_Invalid) {
        qualifiers = pointer_qualifiers(type, kind);
        written = written_target(written);
    }
    size_t record = wire_open(out, "parameter");
    wire_put_string(out, name_of(parameter));
    wire_put_string(out, written_type_name(written));
    wire_put_number(out, kind);
    wire_put_number(out,
                    kind == PARAMETER_IMAGE || kind == PARAMETER_PIPE ? access_of(type) : CL_KERNEL_ARG_ACCESS_NONE);
    wire_put_number(out, qualifiers);
    wire_put_number(out, add_type(table, written));
    wire_put_string(out, option_behind_type(table->unit, parameter));
    wire_close(out, record);
}

void write_parameters(struct text *out, struct type_table *table, CXCursor kernel)
{
    for (int i = 0; i < clang_Cursor_getNumArguments(kernel); i++)
        write_parameter(out, table, clang_Cursor_getArgument(kernel, (unsigned)i));
}
