/* The device's half of races.c.
 *
 * Each unit of memory that the kernel may write has a cell of two marks: one for a write, and one for a read. A mark
 * says which work-item made the access, and how many barriers it had passed: its epoch. Two accesses are unordered if
 * they come from different groups, or from different work-items in one epoch. Each access leaves its mark and then
 * looks at the other, so whichever comes second sees the first, however they are timed. */

/* A mark, from its low bits to its high ones. */
#define FOCAL_ITEM_BITS (FOCAL_ON_CPU ? 13 : 11)
#define FOCAL_EPOCH_AT FOCAL_ITEM_BITS
#define FOCAL_GROUP_AT (FOCAL_EPOCH_AT + 10)
#define FOCAL_SITE_AT (FOCAL_VALUE_AT - FOCAL_SITE_BITS)
#define FOCAL_VALUE_AT 46 /* a hash of what is written, or 0; for a copy, the number of waits before it */
#define FOCAL_BY_ATOMIC (1UL << 54)
#define FOCAL_BY_COPY (1UL << 55)
#define FOCAL_BY_OTHER_ITEMS (1UL << 56) /* others have done the same in this epoch */
#define FOCAL_BY_OTHER_GROUPS (1UL << 57)
#define FOCAL_TAG_AT 58 /* tells launches apart, so that cells need no clearing between them */

#define FOCAL_BITS(from, to) ((1UL << (to)) - (1UL << (from)))
#define FOCAL_ITEM_MASK FOCAL_BITS(0, FOCAL_EPOCH_AT)
#define FOCAL_EPOCH_MASK FOCAL_BITS(FOCAL_EPOCH_AT, FOCAL_GROUP_AT)
#define FOCAL_GROUP_MASK FOCAL_BITS(FOCAL_GROUP_AT, FOCAL_SITE_AT)
#define FOCAL_VALUE_MASK FOCAL_BITS(FOCAL_VALUE_AT, 54)
#define FOCAL_TAG_MASK (~0UL << FOCAL_TAG_AT)
#define FOCAL_MOST_GROUPS (1UL << (FOCAL_SITE_AT - FOCAL_GROUP_AT))
#define FOCAL_IS_ATOMIC(mark) (FOCAL_HAS_ATOMICS && ((mark)&FOCAL_BY_ATOMIC))
#define FOCAL_IS_COPY(mark) (FOCAL_HAS_COPIES && ((mark)&FOCAL_BY_COPY))

/* Counting stops here, and all accesses of a group from then on are taken as ordered. */
#define FOCAL_LAST_EPOCH 1023
#define FOCAL_LAST_WAIT 255

#define FOCAL_ACQUIRED_IN_GROUP 1
#define FOCAL_ACQUIRED_GLOBALLY 2

/* A large twin would take long to build with these inlined at each access. */
#if FOCAL_SITES <= 48 || FOCAL_IS_COMPACT
#define FOCAL_MARKING FOCAL_INLINE
#else
#define FOCAL_MARKING FOCAL_OUT_OF_LINE
#endif

#if __OPENCL_C_VERSION__ >= 200
#define FOCAL_GROUP_SIZE(dimension) ((uint)get_enqueued_local_size(dimension))
#else
#define FOCAL_GROUP_SIZE(dimension) ((uint)get_local_size(dimension))
#endif

#ifdef cl_khr_int64_base_atomics
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#define FOCAL_CELLS_IN_GROUP FOCAL_GROUP_CELLS
#else
#define FOCAL_CELLS_IN_GROUP 0
#endif

/* A mark lies in the launch's cells or, for local variables where there is room, in local memory beside them. */
struct focal_slot {
    volatile __global ulong *in_launch;
    volatile __local ulong *in_group;
    ulong is_in_group;
};

#define FOCAL_IS_IN_GROUP(slot) (FOCAL_CELLS_IN_GROUP && (slot).is_in_group)

FOCAL_INLINE struct focal_slot focal_slot_after(struct focal_slot slot, ulong count)
{
    slot.in_launch += count;
    slot.in_group += (uint)count;
    return slot;
}

FOCAL_INLINE ulong focal_get(struct focal_slot slot)
{
    return FOCAL_IS_IN_GROUP(slot) ? *slot.in_group : *slot.in_launch;
}

FOCAL_INLINE void focal_set(struct focal_slot slot, ulong mark)
{
    if (FOCAL_IS_IN_GROUP(slot))
        *slot.in_group = mark;
    else
        *slot.in_launch = mark;
}

/* Replaces the mark if it is still `old`. */
FOCAL_INLINE bool focal_swap_mark(struct focal_slot slot, ulong old, ulong own)
{
#if !defined(cl_khr_int64_base_atomics)
    /* The high half is 1 while the low one changes. Its tag is 0, so nobody takes that for an access. */
    volatile __global uint *halves = (volatile __global uint *)slot.in_launch;
#ifdef __ENDIAN_LITTLE__
    volatile __global uint *low = halves, *high = halves + 1;
#else
    volatile __global uint *low = halves + 1, *high = halves;
#endif
    uint old_high = (uint)(old >> 32);
    if (old_high == 1 || atomic_cmpxchg(high, old_high, 1) != old_high)
        return false;
    /* The last step needs this one's result, which orders them. Rusticl miscompiles a fence here. */
    bool is_unchanged = atomic_cmpxchg(low, (uint)old, (uint)own) == (uint)old;
    atomic_xchg(high, is_unchanged ? (uint)(own >> 32) : old_high);
    return is_unchanged;
#elif FOCAL_ON_CPU
    /* A locked instruction would cost more than all the rest. Of vector lanes that store together, one stays. */
    focal_set(slot, own);
    return focal_get(slot) == own;
#else
    return (FOCAL_IS_IN_GROUP(slot) ? atom_cmpxchg(slot.in_group, old, own) : atom_cmpxchg(slot.in_launch, old, own)) ==
           old;
#endif
}

/* Without wide atomics, the halves of a mark may be from two accesses unless it reads the same twice. */
FOCAL_INLINE ulong focal_load_mark(struct focal_slot slot)
{
    ulong loaded = focal_get(slot);
#if !defined(cl_khr_int64_base_atomics)
    loaded = focal_get(slot) == loaded ? loaded : 1UL << 32;
#endif
    return loaded;
}

FOCAL_INLINE uint focal_item_in_group(void)
{
    return (uint)get_local_id(0) +
           FOCAL_GROUP_SIZE(0) * ((uint)get_local_id(1) + FOCAL_GROUP_SIZE(1) * (uint)get_local_id(2));
}

/* In a last group that is smaller than the others, these two count only its own work-items. */
FOCAL_INLINE uint focal_place_in_group(void)
{
    return (uint)(get_local_id(0) + get_local_size(0) * (get_local_id(1) + get_local_size(1) * get_local_id(2)));
}

FOCAL_INLINE uint focal_items_in_group(void)
{
    return (uint)(get_local_size(0) * get_local_size(1) * get_local_size(2));
}

FOCAL_INLINE ulong focal_group_count(void)
{
    return get_num_groups(0) * get_num_groups(1) * (ulong)get_num_groups(2);
}

FOCAL_INLINE ulong focal_group_shape(void)
{
    return (ulong)FOCAL_GROUP_SIZE(0) << 16 | (ulong)FOCAL_GROUP_SIZE(1) << 32 | (ulong)FOCAL_GROUP_SIZE(2) << 48;
}

/* `launch` is a TWIN_INPUT_RACE_LAUNCH. Groups that share their cells of local memory are told apart by their turn.
 * Cells are counted from 1, so that 0 can stand for memory without any. */
FOCAL_INLINE void focal_begin_races(FOCAL_CONTEXT, __global uint *cells, __local ulong *group_cells, ulong launch)
{
    uint share_bits = (uint)launch >> 8 & 0xff;
    ulong group = get_group_id(0) + get_num_groups(0) * (get_group_id(1) + get_num_groups(1) * (ulong)get_group_id(2));
    ulong turn = group >> share_bits, mark = launch << FOCAL_TAG_AT | focal_item_in_group() & FOCAL_ITEM_MASK;
    focal->cells = (__global ulong *)cells;
    focal->global_mark = mark | group << FOCAL_GROUP_AT & FOCAL_GROUP_MASK;
    focal->local_mark = mark | turn << FOCAL_GROUP_AT & FOCAL_GROUP_MASK;
    focal->first_local_cell =
        launch >> 32 && turn < FOCAL_MOST_GROUPS ? 1 + (group - (turn << share_bits)) * (launch >> 32) : 0;
    focal->group_cells = group_cells;
    FOCAL_KEEP(group_count);
    FOCAL_KEEP(group_shape);
#if FOCAL_CELLS_IN_GROUP
    focal->local_mark = 1UL << FOCAL_TAG_AT | mark & FOCAL_ITEM_MASK;
    focal->first_local_cell = 1;
    for (uint i = focal_place_in_group(); i < 2 * FOCAL_CELLS_IN_GROUP; i += focal_items_in_group())
        group_cells[i] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
#endif
    focal->global_epoch = focal->local_epoch = focal->copy_waits = focal->missed_fences = focal->acquired = 0;
}

/* Through a barrier, one work-item may pass on to its group what it has learned of another. */
FOCAL_INLINE void focal_pass_barrier(FOCAL_CONTEXT, uint fences)
{
    if (fences & CLK_LOCAL_MEM_FENCE)
        focal->local_epoch = min(focal->local_epoch + 1, (uint)FOCAL_LAST_EPOCH);
    if (fences & CLK_GLOBAL_MEM_FENCE)
        focal->global_epoch = min(focal->global_epoch + 1, (uint)FOCAL_LAST_EPOCH);
    focal->missed_fences = ~fences;
    if (fences & CLK_LOCAL_MEM_FENCE)
        focal->acquired &= ~FOCAL_ACQUIRED_IN_GROUP;
    if (FOCAL_ACQUIRES_GLOBALLY)
        focal->acquired |= FOCAL_ACQUIRED_GLOBALLY;
}

FOCAL_INLINE void focal_pass_wait(FOCAL_CONTEXT)
{
    focal->copy_waits = min(focal->copy_waits + 1, (uint)FOCAL_LAST_WAIT);
}

FOCAL_INLINE void focal_acquire(FOCAL_CONTEXT, bool is_global)
{
    focal->acquired |= FOCAL_ACQUIRED_IN_GROUP | (is_global ? FOCAL_ACQUIRED_GLOBALLY : 0);
}

/* One access, as the cells see it. */
struct focal_access {
    ulong mark;
    ulong launch_mask; /* the bits in which any mark of this launch, and of this group's local memory, equals `mark` */
    ulong copy_waits;
};

FOCAL_INLINE bool focal_is_current(ulong old, struct focal_access own)
{
    return !((old ^ own.mark) & own.launch_mask);
}

FOCAL_INLINE bool focal_is_of_other_group(ulong old, struct focal_access own)
{
    return (old ^ own.mark) & (FOCAL_GROUP_MASK | FOCAL_BY_OTHER_GROUPS);
}

FOCAL_INLINE bool focal_is_running_copy(ulong old, struct focal_access own)
{
    return FOCAL_IS_COPY(old) && (old & FOCAL_VALUE_MASK) >> FOCAL_VALUE_AT == own.copy_waits &&
           own.copy_waits < FOCAL_LAST_WAIT;
}

FOCAL_INLINE bool focal_is_unordered(ulong old, struct focal_access own)
{
    ulong difference = old ^ own.mark;
    if (!focal_is_current(old, own))
        return false;
    if (focal_is_of_other_group(old, own))
        return true;
    if (FOCAL_IS_COPY(old))
        return focal_is_running_copy(old, own);
    return !(difference & FOCAL_EPOCH_MASK) && ~old & FOCAL_EPOCH_MASK &&
           difference & (FOCAL_ITEM_MASK | FOCAL_BY_OTHER_ITEMS);
}

/* What a mark becomes when an access joins it that does not conflict with it. It stands for all that are unordered. */
FOCAL_INLINE ulong focal_joined(ulong old, struct focal_access own)
{
    if (!focal_is_current(old, own))
        return own.mark;
    if (focal_is_of_other_group(old, own))
        return old | FOCAL_BY_OTHER_GROUPS;
    if (focal_is_running_copy(old, own))
        return old;
    if (FOCAL_IS_COPY(old | own.mark) || (old ^ own.mark) & FOCAL_EPOCH_MASK)
        return own.mark;
    return (old ^ own.mark) & FOCAL_ITEM_MASK ? old | FOCAL_BY_OTHER_ITEMS : old;
}

/* Whether a read would leave the mark as it is. This is all that most reads cost. */
FOCAL_INLINE bool focal_stands_for(ulong old, struct focal_access own)
{
    ulong same_time = FOCAL_TAG_MASK | FOCAL_GROUP_MASK | FOCAL_EPOCH_MASK | FOCAL_BY_COPY;
    bool is_in_group =
        !((old ^ own.mark) & same_time) & (old & FOCAL_BY_OTHER_ITEMS || !((old ^ own.mark) & FOCAL_ITEM_MASK));
    return !FOCAL_IS_COPY(own.mark) && (is_in_group || (focal_is_current(old, own) && old & FOCAL_BY_OTHER_GROUPS));
}

/* Where several have stored one value, a reader may well be one of them. */
FOCAL_INLINE bool focal_is_common_store(ulong write)
{
    return write & (FOCAL_BY_OTHER_ITEMS | FOCAL_BY_OTHER_GROUPS) && !FOCAL_IS_ATOMIC(write);
}

/* Each of the next three returns the mark of an access that conflicts, or 0. */
FOCAL_MARKING ulong focal_mark_read(struct focal_slot cell, ulong joined, struct focal_access own)
{
    if (!FOCAL_IS_ATOMIC(own.mark)) {
#ifdef cl_khr_int64_base_atomics
        /* A lost mark only loses a reader where another stays, so no atomic is needed. */
        focal_set(focal_slot_after(cell, 1), joined);
        ulong seen = focal_get(focal_slot_after(cell, 1));
        if (seen != joined && (joined = focal_joined(seen, own)) != seen)
            focal_set(focal_slot_after(cell, 1), joined);
#else
        for (uint tries = 0; tries < 3; tries++) {
            ulong seen = focal_load_mark(focal_slot_after(cell, 1));
            if ((joined = focal_joined(seen, own)) == seen || focal_swap_mark(focal_slot_after(cell, 1), seen, joined))
                break;
        }
#endif
    }
    ulong write = focal_load_mark(cell);
    return focal_is_unordered(write, own) && !focal_is_common_store(write) && !FOCAL_IS_ATOMIC(write & own.mark) ? write
                                                                                                                 : 0;
}

FOCAL_MARKING ulong focal_mark_write(struct focal_slot cell, struct focal_access own)
{
    for (uint tries = 0; tries < 3; tries++) {
        ulong old = focal_load_mark(cell);
        bool is_unordered = focal_is_unordered(old, own);
        bool is_same =
            own.mark & FOCAL_VALUE_MASK && !((old ^ own.mark) & FOCAL_VALUE_MASK) && !FOCAL_IS_COPY(old | own.mark);
        if (is_unordered && !is_same)
            return old;
        ulong next = is_unordered ? focal_joined(old, own) : own.mark;
        if (next != old && !focal_swap_mark(cell, old, next))
            continue;
        ulong read = is_unordered ? 0 : focal_load_mark(focal_slot_after(cell, 1));
        return focal_is_unordered(read, own) && !focal_is_common_store(focal_load_mark(cell)) ? read : 0;
    }
    return 0;
}

/* A plain write stays on record while others may yet conflict with it. */
FOCAL_MARKING ulong focal_mark_atomic(struct focal_slot cell, struct focal_access own, bool has_other_groups)
{
    for (uint tries = 0; tries < 3; tries++) {
        ulong old = focal_load_mark(cell);
        bool is_plain = focal_is_current(old, own) && !FOCAL_IS_ATOMIC(old);
        if (is_plain && focal_is_unordered(old, own))
            return old;
        bool stays = is_plain && (has_other_groups || !((old ^ own.mark) & FOCAL_EPOCH_MASK));
        ulong next = stays ? old : is_plain ? own.mark : focal_joined(old, own);
        if (next == old || focal_swap_mark(cell, old, next))
            break;
    }
    ulong read = focal_load_mark(focal_slot_after(cell, 1));
    return focal_is_unordered(read, own) ? read : 0;
}

FOCAL_INLINE bool focal_may_be_ordered_otherwise(FOCAL_CONTEXT, ulong other, struct focal_access own, bool is_local)
{
    if (focal_is_of_other_group(other, own))
        return focal->acquired & FOCAL_ACQUIRED_GLOBALLY;
#if FOCAL_HAS_SUB_GROUP_BARRIER
    if (other & FOCAL_BY_OTHER_ITEMS ||
        abs_diff(other & FOCAL_ITEM_MASK, own.mark & FOCAL_ITEM_MASK) < get_max_sub_group_size())
        return true;
#endif
    return FOCAL_HAS_ASSEMBLY || focal->acquired & (is_local ? FOCAL_ACQUIRED_IN_GROUP : ~0u);
}

/* The values are those that twin_contract.h gives for TWIN_RACE. */
FOCAL_INLINE void focal_report_conflict(FOCAL_SITE, uint object, bool is_local, ulong offset, ulong other,
                                        struct focal_access own)
{
    bool is_other_group = focal_is_of_other_group(other, own), is_copy = FOCAL_IS_COPY(other) && !is_other_group;
    if (is_copy ? !FOCAL_CHECKS_COPIES
                : !FOCAL_CHECKS_RACES || focal_may_be_ordered_otherwise(focal, other, own, is_local))
        return;
    bool is_identified = (other ^ own.mark) & (is_other_group ? FOCAL_GROUP_MASK : FOCAL_ITEM_MASK) &&
                         !FOCAL_IS_COPY(other) && (!is_other_group || FOCAL_KEPT(group_count) <= FOCAL_MOST_GROUPS);
    bool lacks_fence = focal->missed_fences & (is_local ? CLK_LOCAL_MEM_FENCE : CLK_GLOBAL_MEM_FENCE);
    ulong circumstances = is_other_group * FOCAL_RACE_BETWEEN_GROUPS | is_identified * FOCAL_RACE_IDENTIFIED |
                          lacks_fence * FOCAL_RACE_LACKS_FENCE | is_local * FOCAL_RACE_IN_LOCAL_MEMORY;
    ulong other_site = other >> FOCAL_SITE_AT & (1 << FOCAL_SITE_BITS) - 1,
          other_group = (other & FOCAL_GROUP_MASK) >> FOCAL_GROUP_AT;
    focal_fail(FOCAL_AT_SITE, is_copy ? FOCAL_COPY_NOT_AWAITED : FOCAL_RACE, object & ~FOCAL_PART, offset,
               other_site | circumstances | other_group << 32, other & FOCAL_ITEM_MASK | FOCAL_KEPT(group_shape));
}

/* `count` cells from number `first`, or none if that is 0, for an access at `offset` in `object`. */
#define FOCAL_CELLS FOCAL_SITE, uint object, bool is_local, ulong offset, ulong first, uint count
#define FOCAL_AT_CELLS FOCAL_AT_SITE, object, is_local, offset, first, count

/* `hashes` has a byte for each cell of a plain store. */
FOCAL_INLINE void focal_mark_cells(FOCAL_CELLS, bool writes, ulong kind, ulong hashes)
{
    if (!first || (is_local && !focal->first_local_cell))
        return;
    ulong epoch = is_local ? focal->local_epoch : focal->global_epoch;
    struct focal_access own = {(is_local ? focal->local_mark : focal->global_mark) | epoch << FOCAL_EPOCH_AT |
                                   (ulong)site << FOCAL_SITE_AT | kind,
                               is_local ? FOCAL_TAG_MASK | FOCAL_GROUP_MASK : FOCAL_TAG_MASK, focal->copy_waits};
    struct focal_slot cell = {focal->cells, focal->group_cells, is_local};
    cell = focal_slot_after(cell, 2 * ((is_local ? focal->first_local_cell - 1 : 0) + first - 1));
    ulong other = 0;
    for (uint i = 0; i < count; i++, cell = focal_slot_after(cell, 2), hashes >>= 8) {
        ulong conflict = 0;
        if (!writes) {
            /* A stale answer was true once, and whoever has written since has seen it. So this load may be cached. */
            ulong old = FOCAL_IS_IN_GROUP(cell) ? cell.in_group[1] : ((__global ulong *)cell.in_launch)[1];
            if (FOCAL_IS_ATOMIC(kind) || !focal_stands_for(old, own))
                conflict = focal_mark_read(cell, focal_joined(old, own), own);
        } else if (FOCAL_IS_ATOMIC(kind)) {
            conflict = focal_mark_atomic(cell, own, !is_local && FOCAL_KEPT(group_count) > 1);
        } else {
            struct focal_access write = own;
            write.mark |= (hashes & 0xff) << FOCAL_VALUE_AT;
            conflict = focal_mark_write(cell, write);
        }
        other = other ? other : conflict;
    }
    if (FOCAL_UNLIKELY(other))
        focal_report_conflict(FOCAL_AT_SITE, object, is_local, offset, other, own);
}

FOCAL_CHECK void focal_mark_read_cells(FOCAL_CELLS, ulong kind)
{
    focal_mark_cells(FOCAL_AT_CELLS, false, kind, 0);
}

FOCAL_CHECK void focal_mark_written_cells(FOCAL_CELLS, ulong kind, ulong hashes)
{
    focal_mark_cells(FOCAL_AT_CELLS, true, kind, hashes);
}

/* Never 0. Values that differ in one byte hardly ever have the same. */
FOCAL_INLINE ulong focal_hash_of(const __private uchar *bytes, uint count)
{
    uint hash = 0;
    FOCAL_UNROLLED for (uint i = 0; i < count; i++)
        hash = hash * 37 + bytes[i];
    return max(hash & 0xff, 1u);
}

#define FOCAL_RANGE FOCAL_SITE, struct focal_bounds bounds, bool is_local, ulong address, ulong size
#define FOCAL_AT_RANGE FOCAL_AT_SITE, bounds, is_local, address, size

/* `value` has the first `value_size` bytes of a plain store, and is null for any other access. */
FOCAL_INLINE void focal_note(FOCAL_RANGE, bool writes, ulong kind, const __private uchar *value, uint value_size)
{
    uint unit = is_local ? FOCAL_LOCAL_UNIT : FOCAL_GLOBAL_UNIT;
    ulong offset = address - bounds.base + bounds.skipped, first = bounds.first_cell + offset / unit;
    /* A write that is not made of whole units, as in a packed struct, would claim bytes of its neighbours. */
    bool has_cells = bounds.first_cell && !(writes && (offset | size) % unit) &&
                     (FOCAL_CHECKS_BOUNDS || focal_contains(focal_whole(bounds), address, size));
    if (!writes) {
        focal_mark_read_cells(FOCAL_AT_SITE, bounds.object, is_local, offset, has_cells ? first : 0,
                              (uint)((offset % unit + size + unit - 1) / unit), kind);
        return;
    }
    for (uint done = 0; done < size / unit; done += sizeof(ulong)) {
        uint count = (uint)FOCAL_LESSER(size / unit - done, sizeof(ulong));
        ulong hashes = 0;
        FOCAL_UNROLLED for (uint i = 0; value_size && i < count; i++) {
            uint at = (done + i + 1) * unit <= value_size ? (done + i) * unit : 0;
            hashes |= focal_hash_of(value + at, FOCAL_LESSER(unit, value_size)) << 8 * i;
        }
        focal_mark_written_cells(FOCAL_AT_SITE, bounds.object, is_local, offset, has_cells ? first + done : 0, count,
                                 kind, hashes);
    }
}

FOCAL_INLINE void focal_note_read(FOCAL_RANGE, bool is_atomic)
{
    focal_note(FOCAL_AT_RANGE, false, is_atomic ? FOCAL_BY_ATOMIC : 0, 0, 0);
}

FOCAL_INLINE void focal_note_write(FOCAL_RANGE, const __private uchar *value, uint value_size)
{
    focal_note(FOCAL_AT_RANGE, true, 0, value, value_size);
}

FOCAL_INLINE void focal_note_atomic(FOCAL_RANGE)
{
    focal_note(FOCAL_AT_RANGE, true, FOCAL_BY_ATOMIC, 0, 0);
}

/* `size` is that of one element. */
FOCAL_INLINE void focal_note_copy(FOCAL_RANGE, ulong count, ulong stride, bool writes)
{
    ulong kind = FOCAL_BY_COPY | (ulong)focal->copy_waits << FOCAL_VALUE_AT;
    for (ulong i = focal_place_in_group(); i < count; i += focal_items_in_group())
        focal_note(FOCAL_AT_SITE, bounds, is_local, address + i * stride * size, size, writes, kind, 0, 0);
}
