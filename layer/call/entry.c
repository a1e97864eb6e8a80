/* The types and the rows of the table of entry points, as data. */
#include "call/entry.h"

const struct api_type_info api_types[API_TYPE_COUNT] = {
#define VALUE(name, type, how) [API_##name] = {.format = FORMAT_##how, .size = sizeof(type), .kind = OBJECT_KIND_COUNT},
#define STRUCTURE VALUE
#define HANDLE(name, type, record, object) \
    [API_##name] = {.format = FORMAT_HANDLE, .size = sizeof(void *), .kind = OBJECT_##object},
#define ARRAY(name, type, element, shape) \
    [API_##name] = {FORMAT_ARRAY, sizeof(void *), OBJECT_KIND_COUNT, API_##element, SHAPE_##shape},
#include "call/entries/types.def"
};

const struct api_names api_names = {
#define ENTRY(function, ...) #function,
#include "call/entries/all.def"
#undef ENTRY
};

const struct entry_row entry_rows[ENTRY_COUNT] = {
#define DESCRIBE(type, name) \
    {                        \
#name, API_##type    \
    }
#define ENTRY(function, since, form, result, handler, ...) \
    {api_names.function,                                   \
     ENTRY_##function,                                     \
     since,                                                \
     ENTRY_FORM_##form,                                    \
     API_##result,                                         \
     PARAMETER_COUNT(__VA_ARGS__),                         \
     (const struct api_parameter[]){LIST_PARAMETERS(DESCRIBE, __VA_ARGS__)}},
#include "call/entries/all.def"
};
