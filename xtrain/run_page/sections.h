#pragma once

#include <string>

#include "xtrain/run_page/sweep.h"

namespace xtrain {

// The parts of the page, as HTML. One with nothing to show is empty.
std::string scores_section(const Sweep& sweep);
std::string notes_section(const Sweep& sweep);
std::string curves_section(const Sweep& sweep);
std::string differences_section(const Sweep& sweep);
std::string samples_section(const Sweep& sweep);
std::string configs_section(const Sweep& sweep);

}  // namespace xtrain
