/* The list of passes. */
#include "rewrite/pass.h"
#include "rewrite/pointers.h"

extern const struct pass bounds_pass, images_pass, division_pass;

/* Their hooks are called in this order, so the later ones see only accesses that are in bounds. */
static const struct pass *const all_passes[] = {
    &bounds_pass,
    &images_pass,
    &division_pass,
    &pointer_steps_pass,
};

void choose_passes(struct rewriter *rewriter)
{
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
