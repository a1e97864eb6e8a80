/* Every way in which a pointer travels. With `bug` 1, each marked line goes one past the end of its object. */

#define NOTE(value) (*out++ = (value))

typedef struct {
    global int *data;
    int *own;
} Span;

typedef struct {
    int header;
    int values[4];
    int footer;
} Box;

static inline global int *middle(global int *, int);
int declared_later(const int values[4], int index);

global int *either(global int *a, global int *b, int wants_a)
{
    if (wants_a < 0)
        return NULL;
    return wants_a ? middle(a, 16) : middle(b, 64);
}

__attribute__((pure)) int in_row(const int *row, int index)
{
    return row[index]; // out-of-bounds
}

int in_member(int *values, int index)
{
    return values[index]; // out-of-bounds
}

int in_matrix(int matrix[][4], int row)
{
    matrix++;
    return matrix[row][3]; // out-of-bounds
}

void redirect(global int **pointer, global int *to)
{
    *pointer = to;
}

int no_parameters(void)
{
    return sizeof __func__;
}

kernel __attribute__((vec_type_hint(int))) void called(global int *data, int index)
{
    data[index] += 1; // out-of-bounds
}

void variables(global int *out, global int *few, global int *many, int bug)
{
    global int *p = many, *const end = few + 16, *q;
    p = few;
    NOTE(p[15 + bug]);                    // out-of-bounds
    NOTE(end[bug - 1]);                   // out-of-bounds
    NOTE((q = p = many)[63 + bug]);       // out-of-bounds
    NOTE((p = few + p[1], p)[14 + bug]);  // out-of-bounds
    NOTE((q += 63)[bug]);                 // out-of-bounds
    NOTE((bug ? few : many)[16]);         // out-of-bounds
    NOTE(either(few, many, bug)[8]);      // out-of-bounds
    NOTE(*either(few, many, -bug));       // null
    NOTE((&few[3])[12 + bug]);            // out-of-bounds
    NOTE(few[bug * (many - few)]);        // out-of-bounds
    NOTE((few ?: many)[15]);
    NOTE(*(global int *)((size_t)many + 4 * (63 + 1000 * bug))); // out-of-bounds
}

void arrays(global int *out, int bug)
{
    int matrix[3][4] = {{1, 2, 3, 4}, {5, 6, 7, 8}, {9}}, single = 4;
    Box box = {1, {2, 3, 4, 5}, 6};
    NOTE(in_row(matrix[1], 3 + bug));
    NOTE(in_member(box.values, 3 + bug));
    NOTE(in_matrix(matrix, 1 + bug));
    NOTE(declared_later(matrix[0], 11 + bug));
    NOTE((&single)[bug]); // out-of-bounds
    NOTE((&matrix[0][0])[11] + ((int *)matrix[1])[7 - bug]);
    int *values = box.values;
    NOTE(((Box *)(values - 1))->footer);
    NOTE(((Box){1}).header + sizeof declared_later(matrix[0], 99) + no_parameters());
}

void in_memory(global int *out, global int *few, global int *many, int bug)
{
    int own[2] = {1, 2};
    Span span = {.own = own, .data = few}, copy = span;
    NOTE(copy.data[15 + bug]); // out-of-bounds
    NOTE(copy.own[1 + bug]);   // out-of-bounds
    copy.data += 16;
    NOTE(copy.data[-1]);
    global int *planes[2] = {0, many - 1}, *moved = few;
    NOTE(planes[1][64 + bug]); // out-of-bounds
    NOTE(planes[1 - bug][1]); // null
    redirect(&moved, many + 1);
    NOTE(moved[62 + bug]); // out-of-bounds
}

kernel void test(global int *out, global int *few, global int *many, constant int *fixed, local int *given,
                 global int *none, int bug)
{
#pragma OPENCL FP_CONTRACT OFF
    const int two = 4 / 2;
    int sized[two] = {0};
    variables(out, few, many, bug);
    arrays(out + 32, bug);
    in_memory(out + 64, few, many, bug);
    switch (bug) {
    case 8 / two:
        return;
    }
    return called(few + sized[1], 15 + bug);
}

static inline global int *middle(global int *values, int count)
{
    return values + count / 2;
}

int declared_later(const int values[4], int index)
{
    return values[index]; // out-of-bounds
}
