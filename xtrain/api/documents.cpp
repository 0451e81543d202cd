#include "xtrain/api/documents.h"

#include <algorithm>

#include "xtrain/text/regex.h"
#include "xtrain/text/sentence_breaks.h"
#include "xtrain/text/unicode.h"

namespace xtrain {
namespace {

// Models learn from sentences, and leave out much of anything far longer.
constexpr size_t kLongestSegment = 500;  // Characters.
constexpr int kMostHalvings = 6;

// A stretch of one document that is translated on its own.
struct Passage {
  size_t document;
  std::string_view source;
  std::string_view prefix{};
  std::optional<Result> result{};
};

bool has_words(std::string_view text) {
  return std::ranges::any_of(to_characters(text), [](char32_t character) {
    return major_category(character) == 'L' || major_category(character) == 'N';
  });
}

void add_passage(size_t document, std::string_view sentence, std::vector<Passage>& passages) {
  if (!has_words(sentence)) return;
  if (sentence.size() > kLongestSegment && to_characters(sentence).size() > kLongestSegment) {
    if (const auto [first, second] = split_in_half(sentence); !second.empty()) {
      add_passage(document, first, passages);
      return add_passage(document, second, passages);
    }
  }
  passages.push_back({document, sentence});
}

void add_passages(size_t document, std::string_view text, std::vector<Passage>& passages) {
  static const Regex kCell(R"([^\t\v]+)");
  // Without a bound, a long row of marks would overflow the matcher's stack.
  static const Regex kListMark(R"(^(?:(?:[-*+•>]|#+|[0-9]{1,2}[.)]) +){1,16})");
  for (std::string_view cell : kCell.find_all(text)) {
    cell = strip_spaces(cell);
    if (const auto marks = kListMark.find_all(cell); !marks.empty())
      cell.remove_prefix(marks[0].size());
    for (const std::string_view sentence : split_sentences(cell))
      add_passage(document, sentence, passages);
  }
}

// Word processors and web pages put no-break and thin spaces into running text. A model that has
// seen only a few of them is thrown off by one.
std::string with_plain_spaces(std::string_view sentence) {
  std::u32string characters = to_characters(sentence);
  std::ranges::replace_if(characters, is_space, U' ');
  return to_utf8(characters);
}

void translate_the_rest(std::vector<Passage>& passages, const PredictValues& predict) {
  std::vector<Value> sentences;
  for (const Passage& passage : passages) {
    if (!passage.result)
      sentences.emplace_back(
          Text{with_plain_spaces(passage.source), {}, std::string(passage.prefix)});
  }
  std::vector<Result> results = predict(sentences);
  for (size_t i = 0; Passage& passage : passages) {
    if (!passage.result) passage.result = std::move(results[i++]);
  }
}

// Whether any passage was cropped or skipped, and now stands as two that are to be translated.
bool halve_the_too_long(std::vector<Passage>& passages) {
  std::vector<Passage> halved;
  for (Passage& passage : passages) {
    if (passage.result->status != Result::Status::ok) {
      if (const auto [first, second] = split_in_half(passage.source); !second.empty()) {
        halved.insert(halved.end(),
                      {{passage.document, first, passage.prefix}, {passage.document, second}});
        continue;
      }
    }
    halved.push_back(std::move(passage));
  }
  passages.swap(halved);
  return passages.size() > halved.size();
}

// Chinese and Japanese have no spaces between sentences, and other languages have.
std::string_view gap_between(std::string_view before, std::string_view source_gap) {
  if (before.empty() || source_gap.size() > 1 || (!source_gap.empty() && source_gap != " "))
    return source_gap;
  const char32_t last = to_characters(before).back();
  const bool is_wide_punctuation =
      (last > 0x3000 && last <= 0x303f) || (last >= 0xff01 && last <= 0xff1f);
  return is_wide_punctuation ? "" : " ";
}

// Candidate `rank` of a passage, or its last. One that was skipped stays as it was.
Candidate candidate_of(const Passage& passage, size_t rank) {
  const std::vector<Candidate>& candidates = passage.result->candidates;
  if (candidates.empty()) return {Text{std::string(passage.source)}};
  return candidates[std::min(rank, candidates.size() - 1)];
}

void append_details(const Candidate& part, Candidate& whole) {
  const auto append = [](const auto& items, auto& all) {
    all.insert(all.end(), items.begin(), items.end());
  };
  if (part.tokens) append(*part.tokens, whole.tokens ? *whole.tokens : whole.tokens.emplace());
  if (!part.alignment) return;
  Alignment& all = whole.alignment ? *whole.alignment : whole.alignment.emplace();
  for (const auto& [source, target] : part.alignment->links)
    all.links.emplace_back(source + all.source_words.size(), target + all.words.size());
  append(part.alignment->source_words, all.source_words);
  append(part.alignment->words, all.words);
}

Candidate joined(std::string_view source, std::span<const Passage> passages, size_t rank) {
  Candidate whole;
  std::string text;
  std::string before;
  const char* done = source.data();
  for (const Passage& passage : passages) {
    Candidate own = candidate_of(passage, rank);
    text += gap_between(before, {done, passage.source.data()});
    text += before = std::move(std::get<Text>(own.value).text);
    done = passage.source.data() + passage.source.size();
    if (own.score) whole.score = whole.score.value_or(0) + *own.score;
    whole.reached_limit |= own.reached_limit;
    append_details(own, whole);
  }
  whole.value = Text{text.append(done, source.data() + source.size())};
  return whole;
}

Answer answer_for(int64_t index, const std::string& source, std::span<const Passage> passages) {
  Answer answer{{.index = index, .source = source}, std::vector<Segment>()};
  size_t ranks = 1;
  for (const Passage& passage : passages) {
    ranks = std::max(ranks, passage.result->candidates.size());
    answer.result.status = std::max(answer.result.status, passage.result->status);
    Candidate best = candidate_of(passage, 0);
    const size_t begin = passage.source.data() - source.data();
    answer.segments->push_back({begin, begin + passage.source.size(),
                                std::move(std::get<Text>(best.value).text), best.score});
  }
  for (size_t rank = 0; rank < ranks; ++rank)
    answer.result.candidates.push_back(joined(source, passages, rank));
  return answer;
}

}  // namespace

std::vector<Answer> translate_documents(std::span<const Value> documents,
                                        const PredictValues& predict) {
  std::vector<Passage> passages;
  for (size_t i = 0; i < documents.size(); ++i) {
    at_record("<input>", static_cast<int64_t>(i) + 1, [&] {
      const auto* text = std::get_if<Text>(&documents[i]);
      if (text == nullptr) refuse_value(documents[i], "text");
      if (!text->factors.empty()) throw InputError("a document has no factors");
      if (find_invalid_utf8(text->text) != std::string::npos)
        throw InputError("the text is not valid UTF-8");
      const size_t first = passages.size();
      add_passages(i, text->text, passages);
      if (first < passages.size()) passages[first].prefix = text->prefix;
    });
  }
  translate_the_rest(passages, predict);
  for (int round = 0; round < kMostHalvings && halve_the_too_long(passages); ++round)
    translate_the_rest(passages, predict);

  std::vector<Answer> answers;
  for (size_t i = 0; i < documents.size(); ++i) {
    answers.push_back(answer_for(static_cast<int64_t>(i), std::get<Text>(documents[i]).text,
                                 std::ranges::equal_range(passages, i, {}, &Passage::document)));
  }
  return answers;
}

std::vector<Answer> as_answers(std::vector<Result> results) {
  std::vector<Answer> answers;
  for (Result& result : results) answers.push_back({std::move(result)});
  return answers;
}

}  // namespace xtrain
