/* The list of passes. */
#include "rewrite/pass.h"
#include "rewrite/pointers.h"
#include "rewrite/tree/barriers.h"

extern const struct pass bounds_pass, images_pass, division_pass, barriers_pass, copies_pass, races_pass, joins_pass;
extern const struct pass unwritten_pass, nan_pass;

/* Their hooks are called in this order, so the later ones see only accesses that are in bounds. */
static const struct pass *const all_passes[] = {
    &joins_pass,  &barriers_pass, &bounds_pass,    &images_pass, &division_pass,
    &copies_pass, &races_pass,    &unwritten_pass, &nan_pass,    &pointer_steps_pass,
};

void choose_passes(struct rewriter *rewriter)
{
    mark_functions_with_barriers(rewriter->reached.items, rewriter->reached.count);
    for (size_t i = 0; i < LENGTH(all_passes); i++) {
        const struct pass *pass = all_passes[i];
        uint32_t checks = pass->checks & rewriter->wishes->checks;
        if ((pass->checks && !checks) || (pass->prepare && !pass->prepare(rewriter)))
            continue;
        APPEND(rewriter->passes, pass);
        rewriter->checks |= checks;
        rewriter->follows_pointers |= pass->needs_bounds;
    }
}
