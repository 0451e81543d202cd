#include "xtrain/preproc/rewrite.h"

#include "xtrain/base/log.h"
#include "xtrain/text/line_reader.h"
#include "xtrain/text/line_writer.h"
#include "xtrain/text/unicode.h"

namespace xtrain {

template <class Step>
void RewritingTask<Step>::run(bool overwrite) const {
  for (const size_t i : files_.to_make(overwrite)) {
    for (const auto& step : steps_[i]) step->prepare();
    LineReader reader(files_.in_files[i].path);
    save_lines(files_.out_files[i].path, [&](const LineSink& write) {
      for (std::string line; reader.next(line);) {
        std::string text(strip_spaces(line));
        for (const auto& step : steps_[i]) text = step->rewrite(text);
        write(text);
      }
    });
    log::info("Wrote {} to {}", count_of(reader.line_number(), "line"),
              files_.out_files[i].path.string());
  }
  // The rest of the experiment may read a step's own files even if every output was kept.
  for (const auto& steps : steps_) {
    for (const auto& step : steps) step->prepare();
  }
}

template class RewritingTask<LineTokenizer>;
template class RewritingTask<Normalizer>;

}  // namespace xtrain
