#include <algorithm>
#include <ranges>

#include "xtrain/base/strings.h"
#include "xtrain/formats/conllu.h"
#include "xtrain/reports/page.h"
#include "xtrain/reports/run_page/excerpt.h"
#include "xtrain/reports/run_page/markup.h"
#include "xtrain/reports/run_page/sections.h"
#include "xtrain/reports/run_page/tree_drawing.h"

namespace xtrain {
namespace {

constexpr size_t kSampledOutputs = 12;
constexpr size_t kSamples = 6;            // Of each output.
constexpr size_t kRecordsSearched = 200;  // For trees that fit, and for their gold trees.
constexpr size_t kLargestTree = 40;       // In words.
constexpr size_t kLongestBlock = 60;      // In lines.

struct LabelledExcerpt {
  std::string_view label;
  Excerpt excerpt;
};

std::string line_samples(std::span<const LabelledExcerpt> files, size_t count) {
  std::string html;
  for (size_t i = 0; i < count; ++i) {
    html += "<dl class=\"sample\">";
    for (const auto& [label, excerpt] : files) {
      if (i < excerpt.records.size())
        html +=
            labelled_line(label, escape_briefly(replace_all(excerpt.records[i], "\n", " "), 1000));
    }
    html += "</dl>\n";
  }
  return html;
}

// Of a graph's comments, only the sentence is worth its room.
std::string without_metadata(std::string_view graph) {
  std::string kept;
  for (const std::string_view line : split(graph, '\n')) {
    if (!line.starts_with('#') || line.starts_with("# ::snt ")) kept += fmt::format("{}\n", line);
  }
  return std::string(trim(kept));
}

std::string block_samples(std::span<const LabelledExcerpt> files, size_t count) {
  std::string html;
  for (size_t i = 0; i < count; ++i) {
    html += "<div class=\"sample blocks\">";
    for (const auto& [label, excerpt] : files) {
      if (i >= excerpt.records.size()) continue;
      const std::string& block = excerpt.records[i];
      const bool is_graph = excerpt.format == Excerpt::Format::penman;
      html += fmt::format("<div><small>{}</small>{}</div>", label,
                          preformatted(is_graph ? without_metadata(block) : block, kLongestBlock));
    }
    html += "</div>\n";
  }
  return html;
}

std::vector<Sentence> sentences_in(const Excerpt& excerpt) {
  std::vector<Sentence> sentences;
  if (excerpt.format != Excerpt::Format::conll) return sentences;
  for (const std::string& record : excerpt.records)
    sentences.push_back(parse_conll(record, Conll::x));
  return sentences;
}

// The one at the same place; but a model that splits the text itself may be out of step.
const Sentence* gold_of(const Sentence& sentence, size_t place, std::span<const Sentence> golds) {
  const auto has_its_words = [&](const Sentence& gold) {
    const auto form = [](const Sentence::Word& word) { return word.fields[1]; };
    return std::ranges::equal(sentence.words, gold.words, {}, form, form);
  };
  if (place < golds.size() && has_its_words(golds[place])) return &golds[place];
  const auto found = std::ranges::find_if(golds, has_its_words);
  return found != golds.end() ? &*found : nullptr;
}

std::string tree_samples(const Excerpt& output, const Excerpt& reference) {
  const std::vector<Sentence> sentences = sentences_in(output), golds = sentences_in(reference);
  std::string html =
      R"(<p class="legend"><span class="wrong-head">┅ wrong head</span><span class="wrong-label">wrong label or tag</span>)"
      "<span class=\"key\">Point at a mistake to see the gold answer.</span></p>\n";
  for (size_t i = 0, drawn = 0; i < sentences.size() && drawn < kSamples; ++i) {
    if (sentences[i].size() > kLargestTree) continue;
    const Sentence* gold = gold_of(sentences[i], i, golds);
    html += fmt::format(
        "<div class=\"sample\"><small>Sentence {}{}</small><div class=\"scroll\">{}</div></div>\n",
        i + 1, gold != nullptr ? "" : ", not compared: no gold sentence has these words",
        draw_tree(sentences[i], gold));
    ++drawn;
  }
  return html;
}

std::string samples_of(const TaskFiles& task) {
  const Excerpt output = read_excerpt(task.output, kRecordsSearched);
  if (output.records.empty()) return note_paragraph("The output is empty.");
  std::string notes;
  std::vector<LabelledExcerpt> files;
  const auto add = [&](std::string_view label, std::span<const Path> paths) {
    for (const Path& path : paths | std::views::take(4)) {
      try {
        files.push_back({label, read_excerpt(path, kRecordsSearched)});
      } catch (const Error& error) {
        notes += note_paragraph(error.what());
      }
    }
  };
  add("Source", task.sources);
  const bool in_lines = output.format == Excerpt::Format::lines;
  // An annotated source is its own reference.
  if (!in_lines && task.references.empty() && !files.empty() &&
      files[0].excerpt.format == output.format) {
    files[0].label = "Reference";
  }
  add("Reference", task.references);

  if (output.format == Excerpt::Format::conll) {
    const auto gold = std::ranges::find(files, "Reference", &LabelledExcerpt::label);
    return notes + tree_samples(output, gold != files.end() ? gold->excerpt : Excerpt());
  }
  files.push_back({"Output", output});
  const size_t count = std::min(output.records.size(), kSamples);
  return notes + (in_lines ? line_samples(files, count) : block_samples(files, count));
}

std::string samples_or_note(const TaskFiles& task) {
  try {
    return samples_of(task);
  } catch (const Error& error) {
    return note_paragraph(fmt::format("No samples: {}", error.what()));
  }
}

}  // namespace

std::string samples_section(const RunSet& set) {
  std::string html;
  size_t count = 0;
  for (size_t i = 0; i < set.runs.size(); ++i) {
    for (const TaskFiles& task : set.runs[i].tasks) {
      if (++count > kSampledOutputs) continue;
      html +=
          folded(fmt::format("{} {} <small>{}</small>", run_badge(i, set.runs[i].label),
                             escape_briefly(task.title, 100), escape_markup(task.output.string())),
                 samples_or_note(task), /*open=*/count == 1);
    }
  }
  if (count <= kSampledOutputs) return html;
  return html + note_paragraph(fmt::format("{} of {} outputs are shown.", kSampledOutputs, count));
}

}  // namespace xtrain
