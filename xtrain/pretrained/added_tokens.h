#pragma once

#include <memory>

#include "xtrain/amr/amr_readers.h"
#include "xtrain/data/reader.h"
#include "xtrain/pretrained/extended_tokenizer.h"
#include "xtrain/pretrained/source.h"

namespace xtrain {

// The readers that find the examples in each side's files. Null for lines of text.
struct RecordReaders {
  std::shared_ptr<Reader> source;
  std::shared_ptr<Reader> target;
};

// The reader itself if it is an !AmrReader, and else null.
inline std::shared_ptr<AmrReader> as_amr_reader(const std::shared_ptr<Reader>& reader) {
  return std::dynamic_pointer_cast<AmrReader>(reader);
}

// The tokens that the model being built adds to the published ones: those of its graphs and its
// `new_codes`, the characters of its sources that would be unknown, and those of its targets that
// would be altered. They are kept with the model, not its reader: a loaded model's embeddings
// outlive a replaced one.
Extension kept_extension(const PretrainedSource& source, const RecordReaders& readers,
                         const std::vector<std::string>& new_codes, Context& context);

}  // namespace xtrain
