#include <algorithm>
#include <ranges>

#include "xtrain/base/strings.h"
#include "xtrain/formats/conllu.h"
#include "xtrain/reports/page.h"
#include "xtrain/reports/run_page/excerpt.h"
#include "xtrain/reports/run_page/labels.h"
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

// Drops a graph's comments, except the sentence.
std::string without_metadata(std::string_view graph) {
  std::string kept;
  for (const std::string_view line : split(graph, '\n')) {
    if (!line.starts_with('#') || line.starts_with("# ::snt ")) kept += fmt::format("{}\n", line);
  }
  return std::string(trim(kept));
}

// Each sample is the records at one place, one from each file that is long enough.
PageData record_samples(std::span<const LabelledExcerpt> files, size_t count, bool in_lines) {
  PageData samples(count, PageData::array());
  for (const auto& [label, excerpt] : files) {
    const bool is_graph = excerpt.format == Excerpt::Format::penman;
    for (size_t i = 0; i < std::min(count, excerpt.records.size()); ++i) {
      const std::string& text = excerpt.records[i];
      PageData record{{"label", label}};
      if (in_lines) {
        record["text"] = shortened(replace_all(text, "\n", " "), 1000);
      } else {
        record["lines"] = first_lines(is_graph ? without_metadata(text) : text, kLongestBlock);
      }
      samples[i].push_back(std::move(record));
    }
  }
  return samples;
}

std::vector<Sentence> sentences_in(const Excerpt& excerpt) {
  std::vector<Sentence> sentences;
  if (excerpt.format != Excerpt::Format::conll) return sentences;
  for (const std::string& record : excerpt.records)
    sentences.push_back(parse_conll(record, Conll::x));
  return sentences;
}

// Finds a sentence's gold tree. It is usually at the same index, but a model that segments the text
// itself may be out of step.
const Sentence* gold_of(const Sentence& sentence, size_t place, std::span<const Sentence> golds) {
  const auto has_its_words = [&](const Sentence& gold) {
    const auto form = [](const Sentence::Word& word) { return word.fields[1]; };
    return std::ranges::equal(sentence.words, gold.words, {}, form, form);
  };
  if (place < golds.size() && has_its_words(golds[place])) return &golds[place];
  const auto found = std::ranges::find_if(golds, has_its_words);
  return found != golds.end() ? &*found : nullptr;
}

PageData tree_samples(const Excerpt& output, const Excerpt& reference) {
  const std::vector<Sentence> sentences = sentences_in(output), golds = sentences_in(reference);
  PageData samples = PageData::array();
  for (size_t i = 0; i < sentences.size() && samples.size() < kSamples; ++i) {
    if (sentences[i].size() > kLargestTree) continue;
    const Sentence* gold = gold_of(sentences[i], i, golds);
    samples.push_back({{"number", i + 1},
                       {"compared", gold != nullptr},
                       {"tree", lay_out_tree(sentences[i], gold)}});
  }
  return samples;
}

PageData only_a_note(std::string_view note) {
  return {{"kind", "none"}, {"notes", PageData::array({shortened(note, kLongestNote)})}};
}

PageData samples_of(const TaskFiles& task) {
  const Excerpt output = read_excerpt(task.output, kRecordsSearched);
  if (output.records.empty()) return only_a_note("The output is empty.");
  std::vector<std::string> notes;
  std::vector<LabelledExcerpt> files;
  const auto add = [&](std::string_view label, std::span<const Path> paths) {
    for (const Path& path : paths | std::views::take(4)) {
      try {
        files.push_back({label, read_excerpt(path, kRecordsSearched)});
      } catch (const Error& error) {
        notes.push_back(shortened(error.what(), kLongestNote));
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
    return {{"kind", "trees"},
            {"notes", notes},
            {"samples", tree_samples(output, gold != files.end() ? gold->excerpt : Excerpt())}};
  }
  files.push_back({"Output", output});
  return {{"kind", in_lines ? "lines" : "blocks"},
          {"notes", notes},
          {"samples", record_samples(files, std::min(output.records.size(), kSamples), in_lines)}};
}

PageData samples_or_note(const TaskFiles& task) {
  try {
    return samples_of(task);
  } catch (const Error& error) {
    return only_a_note(fmt::format("No samples: {}", error.what()));
  }
}

}  // namespace

PageData samples_section(const RunSet& set) {
  PageData outputs = PageData::array();
  size_t count = 0;
  for (size_t i = 0; i < set.runs.size(); ++i) {
    for (const TaskFiles& task : set.runs[i].tasks) {
      if (++count > kSampledOutputs) continue;
      PageData& output = outputs.emplace_back(samples_or_note(task));
      output["badge"] = run_badge(i, set.runs[i].label);
      output["title"] = shortened(task.title, kLongestName);
      output["file"] = task.output.string();
    }
  }
  if (count == 0) return nullptr;
  return {{"outputs", std::move(outputs)}, {"count", count}};
}

}  // namespace xtrain
