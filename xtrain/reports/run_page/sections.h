#pragma once

#include <string>

#include "xtrain/reports/run_page/run_set.h"

namespace xtrain {

// The parts of the page, as HTML. One with nothing to show is empty.
std::string scores_section(const RunSet& set);
std::string notes_section(const RunSet& set);
std::string curves_section(const RunSet& set);
std::string differences_section(const RunSet& set);
std::string samples_section(const RunSet& set);
std::string configs_section(const RunSet& set);

}  // namespace xtrain
