#pragma once

#include <optional>
#include <string>
#include <string_view>
#include "xtrain/text/folding.h"

namespace xtrain {

// A lemma as an edit of its form: a change of case, then one piece replaced at each end. A rule is
// five fields with tabs between them: casing, old start, new start, old end, new end.

// With plain folding, a rule fits a form however its accents and apostrophes are typed, and what
// it keeps of the form stays as typed.

// The shortest rule that gives this lemma.
std::string lemma_rule(std::string_view form, std::string_view lemma,
                       Folding folding = Folding::none);
// Nothing if the form lacks what the rule removes, or nothing would be left.
std::optional<std::string> apply_lemma_rule(std::string_view rule, std::string_view form,
                                            Folding folding = Folding::none);

}  // namespace xtrain
