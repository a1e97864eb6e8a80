/* Reads frame rules from the unwind tables. */
#include "host/stack/frame_rule.h"

#include "base/macros.h"
#include "host/dwarf/debug_file.h"

#include <dwarf.h>
#include <stdlib.h>

enum { WORD = 8, RETURN_ADDRESS = 16, STACK_PROBE_STEP = 4096 };

/* One row of the tables. Free it. */
static Dwarf_Frame *row_at(struct binary *binary, uintptr_t address)
{
    Dwarf_Frame *row;
    if (dwarf_cfi_addrframe(binary->unwind_tables, address, &row) == 0)
        return row;
    return dwarf_cfi_addrframe(dwarf_getcfi(debug_information(binary)), address, &row) == 0 ? row : NULL;
}

static enum cfa_rule read_cfa(Dwarf_Frame *row, intptr_t *offset)
{
    Dwarf_Op *ops;
    size_t count;
    if (dwarf_frame_cfa(row, &ops, &count) != 0)
        return CFA_UNKNOWN;
    if (count == 1 && ops[0].atom == DW_OP_bregx) {
        *offset = (intptr_t)ops[0].number2;
        int base = (int)ops[0].number;
        return base == STACK_POINTER ? CFA_FROM_SP : base == FRAME_POINTER ? CFA_FROM_FP : CFA_UNKNOWN;
    }
    if (count == 2 && ops[0].atom == DW_OP_breg0 + FRAME_POINTER && ops[1].atom == DW_OP_deref) {
        *offset = (intptr_t)ops[0].number;
        return CFA_STORED_AT_FP;
    }
    return CFA_UNKNOWN;
}

static enum saved_fp_rule read_saved(Dwarf_Frame *row, int number, intptr_t *offset)
{
    Dwarf_Op room[3], *ops;
    size_t count;
    if (dwarf_frame_register(row, number, room, &ops, &count) != 0)
        return FP_LOST;
    if (count == 0)
        return FP_UNCHANGED;
    *offset = (intptr_t)ops[count - 1].number;
    if (count == 2 && ops[0].atom == DW_OP_call_frame_cfa && ops[1].atom == DW_OP_plus_uconst)
        return FP_SAVED_AT_CFA;
    return count <= 2 && ops[count - 1].atom == DW_OP_breg0 + FRAME_POINTER ? FP_SAVED_AT_FP : FP_LOST;
}

struct frame_rule frame_rule_at(struct binary *binary, uintptr_t address)
{
    struct frame_rule rule = {0};
    Dwarf_Frame *row = HAS_FRAME_RULES ? row_at(binary, address) : NULL;
    intptr_t return_offset = 0;
    if (row && read_saved(row, RETURN_ADDRESS, &return_offset) == FP_SAVED_AT_CFA && return_offset == -WORD) {
        rule.cfa = read_cfa(row, &rule.cfa_offset);
        rule.saved_fp = read_saved(row, FRAME_POINTER, &rule.saved_fp_offset);
    }
    free(row);
    return rule;
}

/* The bytes taken by the return address and the saved registers. */
static intptr_t saved_size(struct binary *binary, uintptr_t address)
{
    static const int callee_saved[] = {3, 6, 12, 13, 14, 15};
    Dwarf_Frame *row = row_at(binary, address);
    intptr_t size = WORD, offset;
    for (size_t i = 0; row && i < LENGTH(callee_saved); i++)
        size += read_saved(row, callee_saved[i], &offset) == FP_SAVED_AT_CFA ? WORD : 0;
    free(row);
    return size;
}

/* A prologue saves registers, then makes room for all variables in one step, unless it probes the stack. */
intptr_t resting_frame_size(struct binary *binary, uintptr_t entry, uintptr_t address)
{
    intptr_t saved = saved_size(binary, address), size = 0;
    for (Dwarf_Addr at = entry, next = 0; size <= saved; at = next) {
        Dwarf_Frame *row = at <= address ? row_at(binary, at) : NULL;
        bool known = row && read_cfa(row, &size) == CFA_FROM_SP && dwarf_frame_info(row, NULL, &next, NULL) >= 0;
        free(row);
        if (!known || next <= at)
            return 0;
    }
    return size - saved == STACK_PROBE_STEP ? 0 : size;
}
