#pragma once

#include "xtrain/formats/value.h"
#include "xtrain/text/records.h"

namespace xtrain {

// How a file holds its examples. A format cuts a file into records, each the text of one example,
// and knows nothing of tokens or models. This one, which others derive from, has one on each line.
class RecordFormat {
 public:
  virtual ~RecordFormat() = default;

  // Reads the next record. False at the end.
  virtual bool read(LineSource& source, Record& record) const { return read_line(source, record); }
  // What messages call a record.
  virtual std::string_view record_name() const { return "line"; }
  // Whether a record is just a sentence, as opposed to a table or a graph.
  virtual bool reads_running_text() const { return record_name() == "line"; }
  // The running text in a record, which an output is compared with.
  virtual std::string text_in(std::string_view record) const { return std::string(record); }
  // The record that a file would hold for a value. Throws an InputError for one of another kind.
  virtual std::string record_of(const Value& value) const;
};

// A sentence in several lines, and a blank line after it.
class BlockFormat : public RecordFormat {
 public:
  bool read(LineSource& source, Record& record) const override {
    return read_block(source, record);
  }
  std::string_view record_name() const override { return "sentence"; }
};

}  // namespace xtrain
