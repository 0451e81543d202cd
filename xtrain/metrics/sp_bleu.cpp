#include "xtrain/metrics/sp_bleu.h"

#include <fmt/ranges.h>

#include <cstdlib>

#include "xtrain/base/http.h"
#include "xtrain/base/log.h"
#include "xtrain/base/outside_failure.h"
#include "xtrain/base/unnamed_file.h"
#include "xtrain/metrics/sacrebleu.h"

namespace xtrain {
namespace {

Path sacrebleu_folder() {
  if (const char* own = std::getenv("SACREBLEU"); own != nullptr && *own != '\0') return own;
  const char* home = std::getenv("HOME");
  return Path(home != nullptr ? home : ".") / ".sacrebleu";
}

// The addresses and the files' names are sacreBLEU's, so that the two share one download.
Path flores_model(FloresPieces kind) {
  const std::string url =
      kind == FloresPieces::flores200
          ? "https://tinyurl.com/flores200sacrebleuspm"
          : "https://dl.fbaipublicfiles.com/fairseq/models/flores/sacrebleu_tokenizer_spm.model";
  Path file = sacrebleu_folder() / "models" / Path(url).filename();
  if (exists(file)) return file;
  log::info("Downloading spBLEU's sentencepiece model from {} to {}", url, file.string());
  const File download = unnamed_file("a download");
  const http::Response response = http::get({.url = url, .tries = 3}, download);
  if (!response.failure.empty()) {
    throw OutsideFailure(
        "cannot download spBLEU's sentencepiece model from {}: {}. Save it as {}, or name it as "
        "the spm_file of a !SpBLEUEvaluator",
        url, response.failure, file.string());
  }
  const std::string bytes = read_file(path_of_descriptor(download));
  const SubwordModel checked(bytes, url);  // A proxy may have sent a page in its place.
  save_file(file, bytes);
  return file;
}

}  // namespace

SpBLEUEvaluator::SpBLEUEvaluator(const Args& args)
    : lowercase_(args.lowercase),
      file_(args.spm_file ? args.spm_file->path
                          : flores_model(args.tokenize.value_or(FloresPieces::flores200))),
      name_(args.spm_file
                ? file_.filename().string()
                : names_of(FloresPieces{})
                      .at(static_cast<size_t>(args.tokenize.value_or(FloresPieces::flores200)))),
      pieces_(read_file(file_), file_.string()) {}

Measurement SpBLEUEvaluator::measure_lines(
    std::span<const std::string> hypotheses,
    std::span<const std::vector<std::string>> references) const {
  const auto tokenize = [&](const std::string& line) {
    return fmt::to_string(fmt::join(pieces_.encode_as_pieces(line), " "));
  };
  return SacreBleu{"spbleu", "spBLEU", name_, lowercase_, tokenize}.measure(hypotheses, references);
}

}  // namespace xtrain
