#include "xtrain/reports/attention_reporter.h"

#include <algorithm>
#include <limits>

#include "xtrain/base/log.h"
#include "xtrain/base/outputs.h"
#include "xtrain/base/strings.h"
#include "xtrain/reports/heat_map.h"
#include "xtrain/reports/page.h"
#include "xtrain/text/line_writer.h"

namespace xtrain {

void AttentionReporter::Args::check(Problems& problems) const {
  if (report_name.empty() || report_name.find('/') != std::string::npos) {
    problems.error("report_name", "report_name must be a file name; the folder is report_path");
  }
}

size_t AttentionReporter::attention_wanted() const {
  return args_.max_num_sents.value_or(std::numeric_limits<int>::max());
}

void AttentionReporter::prepare() {
  prepare_output(page_file());
  prepare_output(image_file(1));
}

void AttentionReporter::report(std::span<const ReportedSentence> sentences) const {
  const auto shown = sentences.first(std::min(sentences.size(), attention_wanted()));
  PageData page{{"all_sentences", count_of(sentences.size(), "sentence")},
                {"sentences", PageData::array()}};
  for (size_t i = 0; i < shown.size(); ++i) {
    const ReportedSentence& sentence = shown[i];
    PageData entry{{"source", sentence.source}, {"output", sentence.output}};
    if (sentence.reference) entry["reference"] = *sentence.reference;
    if (!sentence.attention.empty()) {
      const Path image = image_file(i + 1);
      save_output(
          image, draw_heat_map(sentence.attention, sentence.output_tokens, sentence.source_tokens));
      entry["image"] = escape_link(image.filename());
    }
    page["sentences"].push_back(std::move(entry));
  }
  save_output(page_file(), render_template("attention.html", std::move(page)));
  remove_stale_images(shown);

  const auto lacks_attention = [](const ReportedSentence& one) { return one.attention.empty(); };
  if (!shown.empty() && std::ranges::all_of(shown, lacks_attention)) {
    log::warn("{} has no heat maps: the model gave no attention weights", page_file().string());
  }
}

Path AttentionReporter::image_file(size_t number) const {
  return args_.folder / fmt::format("img/{}.{}.svg", args_.report_name, number);
}

// Removes an earlier report's images, which would be mistaken for this model's.
void AttentionReporter::remove_stale_images(std::span<const ReportedSentence> shown) const {
  for (const Path& file : files_in(args_.folder / "img")) {
    const std::string stem = file.stem();
    const size_t number = parse_number<size_t>(split(stem, '.').back()).value_or(0);
    if (number == 0 || file != image_file(number)) continue;
    if (number <= shown.size() && !shown[number - 1].attention.empty()) continue;
    expect_replaceable(file);
    std::error_code ignored;
    remove(file, ignored);
  }
}

}  // namespace xtrain
