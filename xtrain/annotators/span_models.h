#pragma once

#include "xtrain/annotators/span_head.h"

namespace xtrain {

class ConstituencyParser final : public SpanHead {
 public:
  struct Args {
    SpanHeadArgs spans{};
    bool function_tags = false;
  };
  static constexpr auto spec = component<Model>(
      "ConstituencyParser",
      "Scores every span, finds the best tree by CKY, and labels its phrases. It fills the column "
      "parse of a `!BracketReader`, whose tags, xpos, are a `!Tagger`'s to fill.",
      include(&Args::spans, kSpanHeadRows),
      arg("function_tags", &Args::function_tags,
          "Learn labels such as NP-SBJ whole, and not just as NP."));

  ConstituencyParser(const Args& args, Context& context);
};

class SpanTagger final : public SpanHead {
 public:
  struct Args {
    SpanHeadArgs spans{};
    std::string column = "entity";
  };
  static constexpr auto spec = component<Model>(
      "SpanTagger",
      "Finds entities that may lie within each other. A word's labels are stacked, outermost "
      "first, as in `I-ORG|B-LOC`. It learns only from sentences in which every word has a label.",
      include(&Args::spans, kSpanHeadRows), arg("column", &Args::column, "What to predict."));

  SpanTagger(const Args& args, Context& context);

  bool knows_label(std::string_view column, std::string_view form,
                   std::string_view value) const override;
};

}  // namespace xtrain
