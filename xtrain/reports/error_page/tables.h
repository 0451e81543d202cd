#pragma once

#include <functional>
#include <map>
#include <span>
#include <string>
#include <string_view>

#include "xtrain/metrics/judgement.h"
#include "xtrain/metrics/matches.h"
#include "xtrain/reports/page.h"

namespace xtrain {

// Counts words, arcs or spans in three ways.
class ErrorBreakdown {
 public:
  struct Item {
    std::string_view label;
    size_t length;  // 0 stands for the arc of a root.
    size_t sentence_length;
    Judgement judgement;
  };

  void add_reference(const Item& item);
  // One that is right is counted with its partner, so that both fall into the same rows.
  void add_output(const Item& item);

  // Tables of precision, recall and F1. The commonest labels come first.
  PageData by_label(std::string_view title) const;
  PageData by_length(std::string_view title) const;
  PageData by_sentence_length() const;

 private:
  void add(const Item& item, const Matches& matches);

  std::map<std::string, Matches> labels_;
  std::map<size_t, Matches> lengths_;
  std::map<size_t, Matches> sentence_lengths_;
};

// How often the output has one label where the reference has another.
class LabelConfusions {
 public:
  void add(std::string_view reference, std::string_view output, int64_t reference_line);
  // Appends a table of the commonest, if there are any.
  void append_to(PageData& tables, std::string_view title) const;

 private:
  struct Occurrences {
    int64_t first_line;
    size_t count = 0;
  };

  std::map<std::pair<std::string, std::string>, Occurrences> pairs_;
};

// A sentence with more words, or words and phrases, is listed but not drawn.
constexpr size_t kLargestDrawing = 1000;

// The sentences with most errors, each as `show` gives it from its index.
PageData worst_sentences(std::span<const size_t> errors,
                         const std::function<PageData(size_t)>& show);

}  // namespace xtrain
