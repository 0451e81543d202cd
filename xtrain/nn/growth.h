#pragma once

#include <span>
#include <string_view>

#include "xtrain/nn/parameters.h"
#include "xtrain/store/safetensors.h"

namespace xtrain {

// A parameter that has more rows than the stored one that it is loaded from, because fine-tuning
// has added to a vocabulary. Its owner says in Weighted::grow() where the stored rows go.
class Growth {
 public:
  Growth(const Context& context, const Named<ParameterGroup>& group, const Parameter& parameter,
         const TensorView& stored, std::span<float> values)
      : context_(context), group_(group), parameter_(parameter), stored_(stored), values_(values) {}

  const Context& context() const { return context_; }
  const std::string& name() const { return parameter_.name; }
  int64_t stored_rows() const { return stored_.shape[0]; }
  // How many rows the parameter has gained; 0 if it is not a table.
  int64_t new_rows() const;

  // Whether some vocabulary has gained exactly that many entries.
  bool is_explained_by(int64_t entries) const;
  // The size of one of the owner's label sets in the stored model, and what it has gained since.
  struct LabelCount {
    int64_t stored;
    int64_t gained;
  };
  LabelCount count_labels(std::string_view name) const;

  // The next three methods fill in the parameter, and return false if its other dimensions do not
  // fit. append_rows() puts the new rows last.
  bool append_rows() const;
  // The stored rows from `at` on move down by `gap`. The new ones keep their initial values.
  bool insert_rows(int64_t at, int64_t gap) const;
  // Like insert_rows(), for a square matrix whose columns move as its rows do.
  bool insert_rows_and_columns(int64_t at) const;
  // Makes one row of the filled parameter a copy of another.
  void copy_row(int64_t from, int64_t to) const;

 private:
  bool has_same_rows() const;

  const Context& context_;
  const Named<ParameterGroup>& group_;
  const Parameter& parameter_;
  const TensorView& stored_;
  std::span<float> values_;
};

}  // namespace xtrain
