#pragma once

#include "xtrain/formats/record_format.h"

namespace xtrain {

// The graphs of a PENMAN file, each with its comments.
class GraphFormat final : public RecordFormat {
 public:
  bool read(LineSource& source, Record& record) const override;
  std::string_view record_name() const override { return "graph"; }
  std::string record_of(const Value& value) const override;
};

// The sentences of a PENMAN file, whose graphs may be missing. A plain line is read as a `# ::snt`
// comment.
class GraphSentenceFormat final : public RecordFormat {
 public:
  bool read(LineSource& source, Record& record) const override;
  std::string_view record_name() const override { return "graph"; }
  std::string text_in(std::string_view record) const override;
  std::string record_of(const Value& value) const override;
};

}  // namespace xtrain
