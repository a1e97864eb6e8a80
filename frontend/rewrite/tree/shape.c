/* Sorts libclang's types. */
#include "rewrite/tree/shape.h"

enum shape shape_of(CXType type)
{
    enum CXTypeKind kind = clang_getCanonicalType(type).kind;
    if ((kind >= CXType_Bool && kind <= CXType_Int128) || kind == CXType_Enum)
        return SHAPE_INTEGER;
    if (kind >= CXType_OCLImage1dRO && kind <= CXType_OCLImage3dRW)
        return SHAPE_IMAGE;
    switch (kind) {
    case CXType_Invalid:
    case CXType_Void:
    case CXType_FunctionProto:
    case CXType_FunctionNoProto:
        return SHAPE_NONE;
    case CXType_Half:
    case CXType_Float16:
    case CXType_Float:
    case CXType_Double:
        return SHAPE_FLOAT;
    case CXType_Vector:
    case CXType_ExtVector:
        return SHAPE_VECTOR;
    case CXType_Pointer:
        return SHAPE_POINTER;
    case CXType_ConstantArray:
    case CXType_IncompleteArray:
        return SHAPE_ARRAY;
    case CXType_Record:
        return SHAPE_RECORD;
    case CXType_OCLSampler:
        return SHAPE_SAMPLER;
    default:
        return SHAPE_OPAQUE;
    }
}

enum shape scalar_shape_of(CXType type)
{
    return shape_of(shape_of(type) == SHAPE_VECTOR ? element_of(type) : type);
}

const char *space_keyword(enum address_space space)
{
    static const char *const keywords[] = {[SPACE_PRIVATE] = "__private",
                                           [SPACE_GLOBAL] = "__global",
                                           [SPACE_LOCAL] = "__local",
                                           [SPACE_CONSTANT] = "__constant",
                                           [SPACE_GENERIC] = "__generic"};
    return keywords[space];
}

static CXType direct_element_of(CXType type)
{
    return type.kind == CXType_Pointer ? clang_getPointeeType(type) : clang_getElementType(type);
}

CXType element_of(CXType type)
{
    CXType element = direct_element_of(type);
    return element.kind == CXType_Invalid ? direct_element_of(clang_getCanonicalType(type)) : element;
}

enum address_space target_space_of(CXType type)
{
    return space_of(shape_of(type) == SHAPE_ARRAY ? type : element_of(type));
}

long long length_of(CXType type)
{
    return clang_getNumElements(clang_getCanonicalType(type));
}

bool is_value(enum shape shape)
{
    return shape == SHAPE_INTEGER || shape == SHAPE_FLOAT || shape == SHAPE_VECTOR || shape == SHAPE_POINTER ||
           shape == SHAPE_RECORD;
}

bool is_unsigned(CXType type)
{
    enum CXTypeKind kind = clang_getCanonicalType(type).kind;
    return kind >= CXType_Bool && kind <= CXType_UInt128;
}
