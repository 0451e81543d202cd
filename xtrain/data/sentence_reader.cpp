#include "xtrain/data/sentence_reader.h"

#include <fmt/ranges.h>

namespace xtrain {

SentenceReader::SentenceReader(AnnotatedFiles files) : files_(std::move(files)) {
  own_parts() = {
      .format = std::make_shared<BlockFormat>(), .has_ids = false, .keeps_records = true};
}

void SentenceReader::fine_tune_on(Context& context) {
  files_.train_files.clear();
  for (const TrainingFile& file : context.training_files()) {
    files_.train_files.push_back({file.path});
    parsers_.push_back(file.reader->path == context.path()
                           ? this
                           : context.build(Child<SentenceReader>(file.reader)).get());
  }
}

void SentenceReader::for_each_training_sentence(
    const std::function<void(const Sentence&)>& use) const {
  size_t words = 0;
  for (size_t i = 0; const InputFile& file : files_.train_files) {
    const SentenceReader& parser = parsers_.empty() ? *this : *parsers_[i++];
    LineSource source(file.path);
    for (Record record; parser.format().read(source, record);) {
      at_record(file.path, record.line, [&] {
        const Sentence sentence = parser.parse_gold(record.text);
        words += sentence.size();
        use(sentence);
      });
    }
  }
  if (words == 0) throw InputError("{} holds no sentence", files_.train_files.at(0).path.string());
}

}  // namespace xtrain
