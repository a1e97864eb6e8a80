/* The notes that say where an object was created, and what the program calls it. */
#include "call/finding.h"
#include "host/variables/result_name.h"

void finding_created(struct finding *finding, const struct site *site, const char *noun)
{
    const char *name = finding ? site_result_name(site) : NULL;
    if (name)
        finding_related(finding, site, "'%s' was created here", name);
    else
        finding_related(finding, site, "the %s was created here", noun);
}

void finding_created_as(struct finding *finding, const struct site *site, const char *role)
{
    const char *name = finding ? site_result_name(site) : NULL;
    if (name)
        finding_related(finding, site, "%s, '%s', was created here", role, name);
    else
        finding_related(finding, site, "%s was created here", role);
}
