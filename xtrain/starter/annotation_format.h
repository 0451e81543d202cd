#pragma once

#include "xtrain/formats/sentence.h"
#include "xtrain/starter/brief.h"

namespace xtrain::starter {

// How the files of a tagger or a parser are laid out.
struct AnnotationFormat {
  enum class Kind : uint8_t { conllu, columns, trees };

  // Looks at the first training file. Throws an InputError if it is not one for the task.
  static AnnotationFormat find(Task task, const Path& file);

  // Throws a RecordError.
  Sentence parse(std::string_view record) const;
  // The reader, as YAML.
  std::string reader(std::string_view train_files) const;
  std::string description() const;

  Kind kind;
  std::shared_ptr<const Sentence::Columns> columns{};  // Of a file of columns.
  // For entities: the columns, or the attribute in MISC, with the outer spans first.
  std::vector<std::string> entities{};
};

}  // namespace xtrain::starter
