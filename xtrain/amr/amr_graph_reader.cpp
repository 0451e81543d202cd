#include <fmt/ranges.h>
#include <algorithm>
#include <cmath>
#include "xtrain/amr/amr_formats.h"
#include "xtrain/amr/amr_readers.h"
#include "xtrain/base/log.h"
#include "xtrain/base/strings.h"
#include "xtrain/data/kept_subwords.h"
#include "xtrain/formats/penman.h"
#include "xtrain/text/label_set.h"
#include "xtrain/text/unicode.h"

namespace xtrain {
namespace {

// Marks an augmented variant of a record, and separates its tokens. No file holds a NUL.
constexpr char kVariantJoint = '\0';

// Collects the graphs' tokens by falling frequency, so that the vocabulary also gives the order of
// roles.
std::vector<std::string> learn_graph_tokens(const AmrReader::Args& args) {
  constexpr size_t kSparePointers = 16;
  LabelSet::Counts counts;
  size_t most_nodes = 0;
  for_each_graph(args.files.train_files, [&](Graph graph) {
    if (args.remove_wiki) remove_wiki(graph);
    most_nodes = std::max(most_nodes, graph.nodes.size());
    for (const std::string& token : linearize(graph, written_order())) ++counts[token];
  });
  std::vector<std::string> tokens{"<s>", "</s>", "(", ")", std::string(kEmptyConcept)};
  for (size_t i = 0; i < most_nodes + kSparePointers; ++i) tokens.push_back(pointer_token(i));
  for (const std::string& token : tokens) counts.erase(token);
  for (const std::string& token : LabelSet::by_frequency(counts)) {
    if (counts[token] >= args.files.min_count || is_role(token)) tokens.push_back(token);
  }
  return tokens;
}

SiblingOrder order_of_vocabulary(const Vocab& vocab) {
  RoleCounts ranks;
  for (Token id = 0; id < vocab.size(); ++id) {
    if (is_role(vocab.word(id))) ranks[vocab.word(id)] = vocab.size() - id;
  }
  return frequency_order(ranks);
}

AmrFiles files_to_learn_from(AmrFiles files, const Context& context) {
  if (!context.is_fine_tuned()) return files;
  files.train_files.clear();
  for (const TrainingFile& file : context.training_files())
    files.train_files.push_back({file.path});
  return files;
}

}  // namespace

Vocab kept_amr_vocab(Context& context, std::string_view name,
                     const std::function<std::vector<std::string>()>& learn) {
  const Vocab::Matching matching = Vocab::matching_of(context);
  Vocab vocab(LabelSet(context, name, learn, LabelSet::Growth::never).labels(), matching);
  vocab.grow(context,
             [&] { return context.is_fine_tuned() ? learn() : std::vector<std::string>(); });
  return vocab;
}

void for_each_graph(std::span<const InputFile> files,
                    const std::function<void(const Graph&)>& use) {
  bool found = false;
  for (const InputFile& file : files) {
    LineSource source(file.path);
    for (Record record; read_graph_block(source, record); found = true) {
      at_record(file.path, record.line, [&] { use(parse_penman(to_composed(record.text))); });
    }
  }
  if (!found) throw InputError("{} holds no graph", files[0].path.string());
}

class AmrReader::SiblingShuffling final : public RecordAugmenter {
 public:
  explicit SiblingShuffling(const AmrReader& reader) : reader_(reader) {}

  bool applies_to(const Update& update) const override {
    double last = reader_.args_.shuffle_sibling_steps;
    if (last > 0 && last < 1) {
      if (!update.planned) {
        throw InputError(
            "shuffle_sibling_steps is a share of the run: set run_for_epochs or run_for_steps");
      }
      last *= static_cast<double>(*update.planned);
    }
    const int64_t shuffled = std::llround(last);
    if (shuffled > 0 && update.number == shuffled + 1 && !std::exchange(told_of_switch_, true)) {
      log::info("After {} of shuffled siblings, switching to the fixed order",
                count_of(shuffled, "update"));
    }
    return update.number <= shuffled;
  }

  std::string vary(std::string_view record, Random random) const override {
    std::string text;
    for (const std::string& token : linearize(reader_.graph_of(record), shuffled_order(random))) {
      text.append(1, kVariantJoint).append(token);
    }
    return text;
  }

 private:
  const AmrReader& reader_;
  mutable bool told_of_switch_ = false;
};

AmrReader::AmrReader(const Args& args, Context& context)
    : args_{files_to_learn_from(args.files, context), args.remove_wiki, args.shuffle_sibling_steps},
      vocab_(kept_amr_vocab(context, "tokens", [&] { return learn_graph_tokens(args_); })),
      spellings_(kept_spellings(context, args.files.train_files)),
      fixed_order_(order_of_vocabulary(vocab_)) {
  own_parts() = {.format = std::make_shared<GraphFormat>(),
                 .record_augmenter = std::make_shared<SiblingShuffling>(*this),
                 .keeps_records = true};
}

Graph AmrReader::graph_of(std::string_view record) const {
  Graph graph = vocab_.matching() == Vocab::Matching::bytes ? parse_penman(record)
                                                            : parse_penman(to_composed(record));
  if (args_.remove_wiki) remove_wiki(graph);
  return graph;
}

std::vector<std::string> AmrReader::tokens_of(std::string_view record) const {
  if (!record.starts_with(kVariantJoint)) return linearize(graph_of(record), fixed_order_);
  const std::vector<std::string_view> tokens = split(record.substr(1), kVariantJoint);
  return {tokens.begin(), tokens.end()};
}

Tokens AmrReader::encode(std::string_view record) const {
  Tokens ids;
  for (const std::string& token : tokens_of(record)) ids.push_back(vocab_.id(token));
  ids.push_back(kEndToken);
  return ids;
}

std::string AmrReader::spell(TokenSpan ids) const {
  std::vector<std::string_view> tokens;
  for (const Token id : ids) tokens.emplace_back(vocab_.word(id));
  return as_taught(fmt::to_string(fmt::join(tokens, " ")));
}

std::string graph_line(std::span<const std::string> tokens) {
  std::vector<std::string> lines = write_penman(rebuild(tokens));
  for (std::string& line : lines) line = std::string(trim(line));
  return fmt::to_string(fmt::join(lines, " "));
}

std::string AmrReader::decode(TokenSpan ids) const {
  std::vector<std::string> tokens;
  for (const Token id : ids) tokens.push_back(as_taught(vocab_.word(id)));
  try {
    return graph_line(tokens);
  } catch (const InputError&) {
    return spell(ids);
  }
}

std::string AmrReader::fingerprint() const {
  return fmt::format("graphs {} {}", args_.remove_wiki, vocab_.fingerprint());
}

std::vector<std::string> AmrReader::graph_tokens(TokenSpan ids,
                                                 std::span<const std::string> extra_tokens) const {
  std::vector<std::string> tokens;
  for (const Token id : ids) {
    tokens.push_back(id < vocab_size() ? spell({&id, 1})
                                       : as_taught(extra_tokens[id - vocab_size()]));
  }
  return tokens;
}

}  // namespace xtrain
