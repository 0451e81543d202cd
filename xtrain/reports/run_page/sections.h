#pragma once

#include <string>

#include "xtrain/config/registry.h"
#include "xtrain/reports/page.h"
#include "xtrain/reports/run_page/run_set.h"

namespace xtrain {

// Each gives the data of one template: scores.html, curves.html and so on. A section with nothing
// to show is null.
PageData scores_section(const RunSet& set);
PageData curves_section(const RunSet& set);
PageData differences_section(const RunSet& set, const Registry& registry);
PageData samples_section(const RunSet& set);
PageData configs_section(const RunSet& set);

}  // namespace xtrain
