/* Compares the layout of the array in a buffer with what a kernel's parameter, or the reading array, makes of it. */
#include "validate/launch/array_layout.h"

#include "call/finding.h"
#include "objects/attachment.h"
#include "validate/footprint/access.h"
#include "validate/launch/argument.h"

struct held_array {
    struct array_layout layout;
    const struct site *site; /* NULL once it has been overwritten */
    bool was_launched;       /* later kernels may use the buffer for something else */
};

struct layout_attachment {
    struct attachment attachment;
    struct held_array array; /* under the object's lock */
};

static const struct attachment_kind layout_kind = {sizeof(struct layout_attachment), NULL};

void set_array_layout(struct memory *memory, const struct array_layout *layout, const struct site *site)
{
    bool is_plain = !layout->rows && !layout->has_gaps;
    struct layout_attachment *known =
        is_plain ? attachment_find(&memory->object, &layout_kind) : attachment_get(&memory->object, &layout_kind);
    if (!known)
        return;
    lock_acquire(&memory->object.lock);
    known->array = (struct held_array){*layout, site, false};
    lock_release(&memory->object.lock);
}

/* As it was before the call. */
static struct held_array array_in(struct memory *memory, bool is_launched)
{
    struct layout_attachment *known = attachment_find(&memory->object, &layout_kind);
    if (LIKELY(!known))
        return (struct held_array){0};
    lock_acquire(&memory->object.lock);
    struct held_array array = known->array;
    known->array.was_launched |= is_launched;
    lock_release(&memory->object.lock);
    return array;
}

static const char *order_name(const struct array_layout *layout)
{
    return layout->is_column_major ? "column-major (Fortran)" : "row-major (C)";
}

/* A square array may have been transposed in place. */
void check_read_layout(struct memory *memory, const struct array_layout *layout, const struct site *site)
{
    struct held_array array = array_in(memory, false);
    const struct array_layout *held = &array.layout;
    if (!array.site || held->has_gaps || held->is_column_major == layout->is_column_major ||
        held->size != layout->size || held->item_size != layout->item_size || held->rows != layout->rows ||
        held->columns != layout->columns || held->rows == held->columns)
        return;
    struct finding *finding =
        finding_open_at(&(struct origin){"clEnqueueReadBuffer", site, NULL}, RULE_ARG_ARRAY_LAYOUT, 0);
    finding_message(finding, "the buffer holds an array in %s order, but is read into one of that shape in %s order",
                    order_name(held), order_name(layout));
    if (array.site != site)
        finding_related(finding, array.site, "the array was given here");
    finding_help(finding, "read it into an array of the same order, as np.empty_like() makes");
    finding_close(finding);
}

static bool covers_exactly(const struct traffic *traffic, size_t size)
{
    const struct region *region = traffic->regions;
    return traffic->count == 1 && region->certain.is_exact && box_is_range(&region->box) && !region->box.offset &&
           region->box.width == size;
}

enum layout_fault { LAYOUT_FITS, LAYOUT_GAPS, LAYOUT_COLUMNS, LAYOUT_ROWS_OF_THREE };

static enum layout_fault find_fault(const struct array_layout *layout, const struct device_type *type,
                                    const struct parameter_footprint *footprint)
{
    if (layout->has_gaps) {
        bool is_taken_as_dense = footprint && (covers_exactly(&footprint->reads, layout->size) ||
                                               covers_exactly(&footprint->writes, layout->size));
        return is_taken_as_dense ? LAYOUT_GAPS : LAYOUT_FITS;
    }
    if (type->lanes < 2 || type->lanes != layout->columns || type->number.size != layout->item_size)
        return LAYOUT_FITS;
    if (layout->is_column_major)
        return layout->rows != layout->columns ? LAYOUT_COLUMNS
                                               : LAYOUT_FITS; /* a matrix may be given by its columns */
    return type->lanes == 3 ? LAYOUT_ROWS_OF_THREE : LAYOUT_FITS;
}

static COLD void report(struct command *command, const struct parameter *parameter, const struct held_array *array,
                        enum layout_fault fault)
{
    static const struct {
        const char *problem, *help;
    } words[] = {
        [LAYOUT_GAPS] = {"the kernel takes them one after another, and its array is a view that skips elements",
                         "a kernel gets no strides: pass a contiguous array, or pass the strides and index with them"},
        [LAYOUT_COLUMNS] = {"its array is in column-major (Fortran) order, so the numbers of a row are not together",
                            "upload np.ascontiguousarray() of it"},
        [LAYOUT_ROWS_OF_THREE] = {"its array has rows of three numbers, and such a vector has the size of four",
                                  "pad the rows to four, or take a pointer to single numbers and use vload3"},
    };
    struct finding *finding = finding_about_parameter(&command->call, RULE_ARG_ARRAY_LAYOUT, parameter);
    finding_message(finding, " points to elements of type %s, but %s", parameter->type_name, words[fault].problem);
    if (array->site != call_site(&command->call))
        finding_related(finding, array->site, "the array was given here");
    finding_help(finding, "%s", words[fault].help);
    finding_close(finding);
}

void check_array_layout(struct command *command, const struct access *access)
{
    if (!command->launched || !access->parameter) {
        if (access->use != USE_READ)
            set_array_layout(access->memory, &(struct array_layout){0}, NULL);
        return;
    }
    struct held_array array = array_in(access->memory, true);
    if (LIKELY(!array.site) || array.was_launched)
        return;
    const struct device_type *type = signature_type(command->launched->signature, access->parameter->index);
    enum layout_fault fault = find_fault(&array.layout, type, footprint_of_access(command, access));
    if (fault)
        report(command, access->parameter, &array, fault);
}
