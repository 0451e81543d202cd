#include "xtrain/api/answer_json.h"

#include <algorithm>
#include <array>

#include "xtrain/base/strings.h"
#include "xtrain/base/threads.h"
#include "xtrain/formats/brackets.h"
#include "xtrain/formats/confidence.h"
#include "xtrain/formats/conllu.h"
#include "xtrain/formats/conllu_conversion.h"
#include "xtrain/formats/offsets.h"
#include "xtrain/formats/span_labels.h"
#include "xtrain/store/score_json.h"
#include "xtrain/text/unicode.h"

namespace xtrain {
namespace {

template <class Content>
Json or_null(const std::optional<Content>& content) {
  return content ? Json(*content) : Json();
}

// An object copies its members whenever it grows.
Json object_with_room(size_t members) {
  Json object = Json::object();
  object.get_ref<Json::object_t&>().reserve(members);
  return object;
}

void add_place(Json& object, std::span<const Extent> words) {
  object["start"] = words.empty() ? Json() : Json(words.front().start);
  object["end"] = words.empty() ? Json() : Json(words.back().end);
}

// Writes one sentence. `extents` has those of its words in `source`, or none.
struct SentenceJson {
  const Sentence& sentence;
  std::string_view source;
  std::vector<Extent> extents;

  std::span<const Extent> extents_of(size_t begin, size_t end) const {
    return extents.empty() ? std::span<const Extent>()
                           : std::span(extents).subspan(begin, end - begin);
  }

  std::string text_of(size_t begin, size_t end) const {
    if (!extents.empty()) return std::string(extents[begin].through(extents[end - 1]).in(source));
    std::string text;
    for (const SurfaceToken& token : spaced_tokens(sentence)) {
      if (token.first_word + token.word_count > begin && token.first_word < end)
        text.append(token.form).append(token.space_after ? " " : "");
    }
    return std::string(trim(text));
  }

  Json field(size_t word, const std::string& column) const {
    const std::string_view value = sentence.get(word, column);
    if (column == "head") return or_null(parse_number<int>(value));
    const bool is_text =
        column == "form" || (column == "lemma" && sentence.get(word, "form") == value);
    return value == kNoValue && !is_text ? Json() : Json(value);
  }

  Json words(std::span<const std::string> columns) const {
    Json list = Json::array();
    for (size_t i = 0; i < sentence.size(); ++i) {
      Json word = object_with_room(columns.size() + 4);
      word["id"] = i + 1;
      for (const std::string& column : columns) word[column] = field(i, column);
      if (const auto confidence = confidence_of(sentence, i)) word["confidence"] = *confidence;
      add_place(word, extents_of(i, i + 1));
      list.push_back(std::move(word));
    }
    return list;
  }

  // A tag set may have "B-" in a few tags, so every label must be one of spans.
  bool marks_spans(const std::string& column) const {
    if (std::ranges::count(std::array{"form", "lemma", "feats", "head", "deprel", "deps", "misc"},
                           column) > 0)
      return false;
    return std::ranges::all_of(sentence.labels(column), [](std::optional<std::string_view> label) {
      return !label || label == "O" || (is_span_label(*label) && !SpanLabel(*label).type.empty());
    });
  }

  Json span_as_json(const Span& span, const std::string& column) const {
    Json object{{"type", span.type},
                {"text", text_of(span.begin, span.end)},
                {"column", column},
                {"first_word", span.begin + 1},
                {"last_word", span.end}};
    add_place(object, extents_of(span.begin, span.end));
    return object;
  }

  Json entities(std::span<const std::string> columns) const {
    Json list = Json::array();
    for (const std::string& column : columns) {
      if (!marks_spans(column)) continue;
      for (const Span& span : sentence.spans(column)) list.push_back(span_as_json(span, column));
    }
    return list;
  }

  // `predicted` may name attributes in MISC, which become fields of their own.
  Json all(const ColumnNames& predicted) const {
    std::vector<std::string> columns = *sentence.columns;
    std::erase(columns, "id");
    for (const std::string& name : predicted) {
      if (std::ranges::count(columns, name) == 0) columns.push_back(name);
    }
    Json object = object_with_room(8);
    object["text"] = text_of(0, sentence.size());
    add_place(object, extents);
    object["words"] = words(columns);
    object["entities"] = entities(columns);
    if (const auto confidence = confidence_of(sentence)) object["confidence"] = *confidence;
    if (!sentence.is_bracketed) return object;
    object["tree"] = bracketed(sentence);
    Json& phrases = object["phrases"] = Json::array();
    for (const Span& span : constituents(sentence)) phrases.push_back(span_as_json(span, "parse"));
    return object;
  }
};

void add_sentences(Json& object, const Sentences& sentences, std::string source,
                   const ColumnNames& predicted) {
  // Annotated input has no source, so its text is put together from its tokens.
  if (source.empty()) {
    for (const Sentence& sentence : sentences) source += running_text(sentence);
    source.resize(trim(source).size());
    object["source"] = source;
  }
  TokenLocator locator(source);
  std::string conllu;
  Json list = Json::array();
  for (const Sentence& sentence : sentences) {
    if (sentence.size() == 0) continue;
    conllu += conllu_text(sentence);
    list.push_back(SentenceJson{sentence, source, locator.next(sentence)}.all(predicted));
  }
  object["conllu"] = std::move(conllu);
  if (!list.empty() && list[0].contains("confidence")) {
    std::vector<size_t> order(list.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, [&](size_t i) { return list[i].value("confidence", 2.0); });
    object["least_certain"] = order;
  }
  object["sentences"] = std::move(list);
}

// A parser of graphs reads a plain line of a file as a comment of PENMAN.
std::string_view without_sentence_comment(std::string_view source) {
  constexpr std::string_view kComment = "# ::snt ";
  const bool was_line = source.starts_with(kComment) && source.find('\n') == std::string_view::npos;
  return source.substr(was_line ? kComment.size() : 0);
}

Json graph_as_json(const Graph& graph) {
  Json nodes = Json::array();
  Json edges = Json::array();
  Json attributes = Json::array();
  for (const Triple& triple : triples_of(graph)) {
    const std::string& variable = graph.nodes[triple.source].variable.text;
    if (triple.kind == Triple::Kind::instance) {
      nodes.push_back({{"variable", variable}, {"concept", triple.value}});
    } else if (triple.kind == Triple::Kind::relation) {
      edges.push_back({{"source", variable},
                       {"role", triple.role},
                       {"target", graph.nodes[triple.target].variable.text}});
    } else {
      attributes.push_back({{"source", variable}, {"role", triple.role}, {"value", triple.value}});
    }
  }
  return {{"top", graph.nodes.at(0).variable.text},
          {"nodes", nodes},
          {"edges", edges},
          {"attributes", attributes}};
}

Json segments_as_json(std::span<const Segment> segments, std::string_view source) {
  size_t bytes = 0;
  size_t characters = 0;
  const auto offset_of = [&](size_t byte) {
    characters += to_characters(source.substr(bytes, byte - bytes)).size();
    bytes = byte;
    return characters;
  };
  Json list = Json::array();
  for (const Segment& segment : segments) {
    const size_t start = offset_of(segment.begin);
    list.push_back({{"start", start},
                    {"end", offset_of(segment.end)},
                    {"text", segment.text},
                    {"score", or_null(segment.score)}});
  }
  return list;
}

Json candidate_as_json(const Candidate& candidate) {
  Json object{{"text", std::get<Text>(candidate.value).text},
              {"score", or_null(candidate.score)},
              {"reached_limit", candidate.reached_limit}};
  if (candidate.tokens) {
    Json& tokens = object["tokens"] = Json::array();
    for (const auto& [text, score] : *candidate.tokens)
      tokens.push_back({{"text", text}, {"score", score}});
  }
  if (candidate.alignment) {
    object["alignment"] = {{"source_words", candidate.alignment->source_words},
                           {"words", candidate.alignment->words},
                           {"links", candidate.alignment->links}};
  }
  return object;
}

Json answer_as_json(const Answer& answer, const Predictor& predictor,
                    const ColumnNames& predicted) {
  constexpr std::array kStatuses{"ok", "cropped", "skipped"};
  const Result& result = answer.result;
  Json object = object_with_room(8);
  object["index"] = result.index;
  object["status"] = kStatuses.at(static_cast<size_t>(result.status));
  object["source"] = result.source;
  object["text"] = nullptr;
  object["score"] = result.candidates.empty() ? Json() : or_null(result.candidates[0].score);
  if (predictor.output_kind() == OutputKind::annotation) {
    if (result.candidates.empty()) return object;
    object["text"] = predictor.format({&result, 1});
    const Value& best = result.candidates[0].value;
    if (const auto* graph = std::get_if<Graph>(&best)) {
      object["source"] = without_sentence_comment(result.source);
      object["graph"] = graph_as_json(*graph);
    }
    if (const auto* sentences = std::get_if<Sentences>(&best))
      add_sentences(object, *sentences, result.source, predicted);
    return object;
  }
  Json candidates = Json::array();
  for (const Candidate& candidate : result.candidates)
    candidates.push_back(candidate_as_json(candidate));
  if (!candidates.empty()) object["text"] = candidates[0]["text"];
  object["candidates"] = std::move(candidates);
  if (answer.segments) object["segments"] = segments_as_json(*answer.segments, result.source);
  return object;
}

std::vector<std::string> strings_under(const nlohmann::json& object, const std::string& key) {
  const nlohmann::json& list = object.at(key);
  if (!list.is_array() || !std::ranges::all_of(list, &nlohmann::json::is_string))
    throw InputError("'{}' must be a list of strings", key);
  return list;
}

Value value_from_json(const nlohmann::json& input) {
  if (input.is_string()) return Text{input};
  if (input.contains("words") && input.size() == 1) {
    const std::vector<std::string> words = strings_under(input, "words");
    return Sentences{conllu_from_words(words, 1)};
  }
  const bool has_factors = input.contains("factors");
  const bool has_prefix = input.contains("prefix") && input["prefix"].is_string();
  if (input.contains("text") && input["text"].is_string() &&
      input.size() == size_t{1} + (has_factors ? 1 : 0) + (has_prefix ? 1 : 0)) {
    return Text{input["text"],
                has_factors ? strings_under(input, "factors") : std::vector<std::string>(),
                input.value("prefix", "")};
  }
  throw InputError(
      R"(an input is a string, {{"words": [...]}}, or {{"text": ...}} with "factors" or a "prefix")");
}

}  // namespace

std::vector<std::string> answers_as_json(std::span<const Answer> answers,
                                         const Predictor& predictor) {
  constexpr size_t kAnswersPerJob = 32;
  const ColumnNames predicted = predictor.abilities().columns;
  std::vector<std::string> texts(answers.size());
  run_on_threads((answers.size() + kAnswersPerJob - 1) / kAnswersPerJob, [&](size_t job) {
    for (size_t i = job * kAnswersPerJob; i < std::min(answers.size(), (job + 1) * kAnswersPerJob);
         ++i) {
      texts[i] = answer_as_json(answers[i], predictor, predicted)
                     .dump(-1, ' ', false, Json::error_handler_t::replace);
    }
  });
  return texts;
}

nlohmann::json describe_model(const Predictor& predictor) {
  const Abilities abilities = predictor.abilities();
  const char* output = predictor.output_kind() == OutputKind::text     ? "text"
                       : predictor.output_kind() == OutputKind::scores ? "scores"
                       : abilities.writes_graphs                       ? "graph"
                                                                       : "sentences";
  return {{"output", output},
          {"translates", abilities.translates},
          {"segments", abilities.segments},
          {"parses", abilities.parses},
          {"columns", abilities.columns},
          {"treebanks", abilities.treebanks}};
}

std::vector<Value> values_from_json(const nlohmann::json& inputs) {
  if (!inputs.is_array()) throw InputError("'inputs' must be a list");
  std::vector<Value> values;
  for (const nlohmann::json& input : inputs) {
    values.push_back(
        at_record("<input>", std::ssize(values) + 1, [&] { return value_from_json(input); }));
  }
  return values;
}

}  // namespace xtrain
