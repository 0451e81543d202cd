#include "test/fuzz/targets.h"

#include <cstring>
#include <stdexcept>

#include "test/fuzz/published_files.h"
#include "test/fuzz/tables.h"
#include "test/hub/tokenizing.h"
#include "test/support/tiny_models.h"
#include "test/support/toy.h"
#include "xtrain/amr/linear_graph.h"
#include "xtrain/base/checksum.h"
#include "xtrain/base/shell.h"
#include "xtrain/base/strings.h"
#include "xtrain/config/compare.h"
#include "xtrain/config/resolve.h"
#include "xtrain/data/token_file.h"
#include "xtrain/data/vocab_readers.h"
#include "xtrain/experiment/experiment.h"
#include "xtrain/formats/brackets.h"
#include "xtrain/formats/columns.h"
#include "xtrain/formats/conllu.h"
#include "xtrain/formats/penman.h"
#include "xtrain/metrics/bracket_f1.h"
#include "xtrain/metrics/span_f1.h"
#include "xtrain/metrics/treebank.h"
#include "xtrain/pretrained/generation_config.h"
#include "xtrain/pretrained/hub/architecture.h"
#include "xtrain/store/safetensors.h"
#include "xtrain/text/unicode.h"
#include "xtrain/train/expression/expression.h"

namespace xtrain::test {
namespace {

constexpr Format kFuzzFormat{"fuzz", 1};
constexpr Token kFuzzVocabulary = 9;

void require(bool holds, const char* property) {
  if (!holds) throw std::logic_error(property);
}

// What every !LoadSerialized finds.
Node saved_model(const Path& /*file*/) {
  static const Node kSaved = [] {
    Node config =
        parse_yaml(R"(!Experiment {name: old, exp_global: !ExpGlobal {model_file: m, log_file: l},
        model: !DefaultTranslator {src_reader: !PlainTextReader {}, trg_reader: !Ref model.src_reader}})");
    Diagnostics diagnostics;
    resolve(config, builtin_registry(), {}, diagnostics);
    return parse_yaml(write_yaml(config));
  }();
  return kSaved;
}

// A config that loads is saved with its model, and must then load as the same config.
bool accepts_config(const std::string& bytes) {
  static const Registry kRegistry = builtin_registry();
  const auto load = [](const std::string& text) -> std::optional<Node> {
    try {
      Diagnostics diagnostics;
      Node root = parse_yaml({"fuzz.yaml", text}, diagnostics);
      resolve(root, kRegistry,
              {.built_in = {{"EXP", "e"}, {"EXP_DIR", "d"}}, .read_model = saved_model},
              diagnostics);
      Loader(root, kRegistry, diagnostics).load("", Experiment::kind);
      require(diagnostics.error_count() == 0 || !diagnostics.report().empty(), "errors are shown");
      return diagnostics.error_count() == 0 ? std::optional(root) : std::nullopt;
    } catch (const ConfigError&) {
      return std::nullopt;
    }
  };
  // The line reader lets nothing else through.
  if (find_invalid_utf8(bytes) != std::string::npos || bytes.find('\0') != std::string::npos) {
    return false;
  }
  const std::optional<Node> config = load(bytes);
  if (!config) return false;
  const std::optional<Node> saved = load(write_yaml(*config));
  require(saved.has_value(), "a saved config loads");
  require(compare_configs(*saved, *config, kRegistry).empty(), "a saved config is the same");
  return true;
}

Strings config_samples() {
  return {Toy().read("toy.yaml"), R"(!Experiment
name: a
_reader: &reader !PlainTextReader {kwargs: {vocab_size: 9}, output_proc: "join-bpe,{A}"}
exp_global: !ExpGlobal {placeholders: {A: join-char, B: "{EXP}/{{b}}"}, log_file: "{B}"}
model: !Transformer
  src_reader: *reader
  trg_reader: !PlainTextReader {<<: *reader}
  dim: !Ref {path: no.such, default: !Ref model.heads}
evaluate: !Repeat {times: 2, content: !LossEvalTask {src_file: a, ref_file: 'b c', desc: ~}}
)",
          R"(!LoadSerialized
filename: "{EXP_DIR}/m"
overwrite:
- {path: model.trg_embedder, val: !DenseWordEmbedder {_xnmt_id: e, emb_dim: !RandomParam {values: [8, 9]}}}
- {path: model.decoder.scorer.output_projector, val: !Ref {name: e}}
- {path: model.attender, val: !LoadSerialized {filename: m, path: model.attender}}
- {path: exp_global, val: !ExpGlobal {dropout: 0, truncate_dec_batches: no}}
)"};
}

bool accepts_expression(const std::string& bytes) {
  try {
    const Expression expression(bytes);
    expression.check_indices(3);
    expression(std::array{0.5, -2.0, 1e300});
    return true;
  } catch (const InputError&) {
    return false;
  }
}

Strings expression_samples() {
  return {"x[0] - sum(x[1:]) ** -2 // 3 % 1e-3",
          "max(x[-1], [1, 2][len(x) - 2]) if 0 < x[0] <= 1 and not x[1] else math.log(abs(x[2]))"};
}

// A graph that is read can be written, directly or by way of its tokens, and read again.
bool accepts_penman(const std::string& bytes) {
  Graph graph;
  std::vector<std::string> tokens;
  try {
    graph = parse_penman(bytes);
    tokens = linearize(graph, written_order());
  } catch (const InputError&) {
    return false;
  }
  const auto reread = [](const Graph& any) { return parse_penman(join_lines(write_penman(any))); };
  require(triples_of(reread(graph)) == triples_of(graph), "a written graph is the same");
  require(reread(graph).metadata("id") == graph.metadata("id"), "metadata is kept");
  require(linearize(reread(rebuild(tokens)), written_order()) == tokens, "tokens are kept");
  return true;
}

Strings penman_samples() {
  return {R"(# ::id 1 ::date today
(r / read-01~e.2 :ARG0 k~1,3 :polarity - :quant <0>
   :ARG1 (b / book :ARG1-of (o / own-01 :ARG0 (k / kid) :cause r) :title "a (b) \"c\" :d")))"};
}

bool accepts_tensors(const std::string& bytes) {
  const std::vector<char> exact(bytes.begin(), bytes.end());  // So that reading past the end shows.
  try {
    parse_tensors({exact.data(), exact.size()}, kFuzzFormat, "fuzz");
    return true;
  } catch (const InputError&) {
    return false;
  }
}

Strings tensor_samples() {
  const Scratch scratch;
  const std::array<float, 6> numbers{1, 2, 3, 4, 5, 6};
  save_tensors(scratch / "file", kFuzzFormat, {{{"a", {{2, 3}, numbers}}, {"b", {{6}, numbers}}}});
  return {scratch.read("file")};
}

bool accepts_token_file(const std::string& bytes) {
  // The checksum is put right, or nothing behind it would ever be reached.
  constexpr size_t kFooterBytes = 40;
  std::vector<char> sealed(bytes.begin(), bytes.end());
  if (sealed.size() >= kFooterBytes) {
    const uint64_t sum = Checksum().add({sealed.data(), sealed.size() - kFooterBytes}).value();
    std::memcpy(&sealed[sealed.size() - sizeof(sum)], &sum, sizeof(sum));
  }
  const auto table = TokenTable::parse({sealed.data(), sealed.size()}, kFuzzVocabulary);
  for (size_t line = 0; table && line < table->size(); ++line) {
    require(!(*table)[line].empty(), "no sentence is empty");
    for (const Token id : (*table)[line]) require(id >= 0 && id < kFuzzVocabulary, "ids are known");
  }
  const auto records = RecordTable::parse({sealed.data(), sealed.size()});
  for (size_t i = 0; records && i < records->size(); ++i)
    require((*records)[i].size() < sealed.size(), "a record lies in the file");
  return table || records;
}

Strings token_file_samples() {
  const Scratch scratch;
  Context context;
  const PlainTextReader reader({.vocab_size = kFuzzVocabulary}, context);
  write_token_file({scratch.write("text", "2 3 8\n\n4\n"), &reader}, scratch / "file");
  return {scratch.read("file")};
}

// Hands each block to `check`, then scores the text against itself.
bool accepts_blocks(const std::string& bytes, void (*check)(std::string_view record),
                    const DocumentEvaluator& evaluator) {
  const std::vector<std::string_view> pieces = split(bytes, '\n');
  const Strings lines(pieces.begin(), pieces.end());
  const Document document{"fuzz", lines};
  try {
    LineSource source = document.source();
    for (Record record; read_block(source, record);) check(record.text);
    const double value = evaluator.evaluate_documents(document, document).value;
    require(value == 1 || value == 0, "a text matches itself, unless it has nothing to count");
    return true;
  } catch (const InputError&) {
    return false;
  }
}

void check_conll(std::string_view record) {
  const Sentence sentence = parse_conll(record, Conll::x);
  require(sentence.lines().size() == split(record, '\n').size(), "every line is written back");
  for (const int32_t head : heads_of(sentence)) {
    require(head >= 0 && std::cmp_less_equal(head, sentence.size()), "heads are in range");
  }
  size_t covered = 0;
  for (const SurfaceToken& token : surface_tokens(sentence)) {
    require(token.first_word == covered, "each token starts where the last ended");
    covered += token.word_count;
  }
  require(covered == sentence.size(), "the tokens cover the words");
  require(spaced_tokens(sentence).size() == surface_tokens(sentence).size(),
          "spacing keeps tokens");
}

bool accepts_conll(const std::string& bytes) {
  return accepts_blocks(bytes, check_conll, TreebankEvaluator({TreebankScore::mlas}));
}

Strings conll_samples() {
  return {
      "# sent_id = 1\n# text = ZumS ee\n1-2\tZum\t_\t_\t_\t_\t_\t_\t_\tSpaceAfter=No\n"
      "1\tZu\tzu\tADP\t_\t_\t3\tcase\t_\t_\n2\tdem\tder\tDET\t_\tCase=Dat\t3\tdet\t_\t_\n"
      "2.1\tx\t_\t_\t_\t_\t_\t_\t3:dep\t_\n3\tS ee\t_\tNOUN\t_\t_\t0\troot\t_\tA=b|C\n\n"
      "1\t_\t_\tSYM\t_\t_\t0\troot\t_\t_\n",
      "1 a _ N N _ 2 nsubj\n2 b _ V V _ 0 root\n3 c _ V V _ 0 root\n"};
}

void check_columns(std::string_view record) {
  const auto columns = std::make_shared<const Sentence::Columns>(Sentence::Columns{"form", "ner"});
  require(
      parse_columns(record, columns, Labels::optional).lines().size() == split(record, '\n').size(),
      "every line is written back");
}

bool accepts_columns(const std::string& bytes) {
  return accepts_blocks(bytes, check_columns, SpanF1Evaluator({}));
}

Strings column_samples() {
  return {"-DOCSTART- O\n\nNew York\tB-LOC\nCity\tE-LOC\n\t\n# O\n_ I-A\nb S-B\n",
          "# text = a\n# a b c\n \tB-A\n#a\tM-A\u00A0\n\tE-A\n\n  O\n# _\n"};
}

// A tree that is read can be written, directly or by way of its phrases, and read again.
void check_tree(Sentence tree) {
  const std::string line = bracketed(tree);
  const Sentence again = parse_tree(line);
  require(again.size() == tree.size(), "a written tree has the same words");
  require(constituents(again) == constituents(tree), "a written tree has the same phrases");
  set_constituents(tree, constituents(tree));
  require(bracketed(tree) == line, "the phrases give the tree back");
}

bool accepts_trees(const std::string& bytes) {
  const std::vector<std::string_view> pieces = split(bytes, '\n');
  const Strings lines(pieces.begin(), pieces.end());
  const Document document{"fuzz", lines};
  std::vector<Sentence> trees;
  try {
    LineSource source = document.source();
    for (Record record; read_tree(source, record);) trees.push_back(parse_tree(record.text));
    const double value = BracketEvaluator({}).evaluate_documents(document, document).value;
    require(value == 1 || value == 0, "trees match themselves, unless they have nothing to count");
  } catch (const InputError&) {
    return false;
  }
  for (const Sentence& tree : trees) check_tree(tree);
  return true;
}

Strings tree_samples() {
  return {"# a\n( (S (NP-SBJ=1 (-NONE- *T*))\n  (VP (V hoc sinh) (-LRB- -LRB-a))) )\n\n(())\n",
          "<s>\n(ROOT (NP (N a) (. .))) (N b)\n(S* (A (B (C c))) (D {))\n"};
}

// Plain words change nothing about the quotes that are open.
bool accepts_command(const std::string& bytes) {
  const ShellQuoting quoting = quoting_after(bytes + "a");
  require(quoting == quoting_after(bytes + "a b"), "a word opens and closes nothing");
  return quoting == ShellQuoting::none;
}

Strings command_samples() {
  return {"echo \"$(ls 'a b' `pwd`)\" $((1 << 2)) # it's\ncat <<-'END' <<B\n$a\nEND\n\"\nB\n"};
}

bool accepts_architecture(const std::string& bytes) {
  try {
    return hub::read_architecture(bytes, "fuzz").dim > 0;
  } catch (const InputError&) {
    return false;
  }
}

bool accepts_generation_config(const std::string& bytes) {
  try {
    return read_generation_config(bytes, kFuzzVocabulary, "fuzz").forced_first < kFuzzVocabulary;
  } catch (const InputError&) {
    return false;
  }
}

Strings generation_config_samples() {
  return {R"({"min_length": 56, "max_new_tokens": 142, "num_beams": 4, "length_penalty": 2.0,
      "no_repeat_ngram_size": 3, "early_stopping": true, "forced_bos_token_id": 0,
      "pad_token_id": 1, "bad_words_ids": [[1]]})",
          R"({"model_type": "bart", "max_length": 20, "force_bos_token_to_be_generated": true})"};
}

Strings architecture_samples() {
  return {TinyModel("roberta").config.dump(), TinyModel("flan").config.dump(),
          TinyModel("marian").config.dump()};
}

bool accepts_tokenizer(const std::string& bytes) {
  try {
    const auto tokenizer = tokenizer_of({{"tokenizer.json", bytes}}, "roberta");
    const Tokens ids = tokenizer->encode("ab <s>b\u00E9 \u732B");
    require(std::ranges::all_of(ids, [&](Token id) { return id >= 0 && id < tokenizer->size(); }),
            "ids are in the vocabulary");
    require(find_invalid_utf8(tokenizer->decode(ids)) == std::string::npos, "output is UTF-8");
    return true;
  } catch (const InputError&) {
    return false;
  }
}

Strings tokenizer_samples() {
  return {
      R"({"added_tokens": [{"id": 7, "content": "<mask>", "lstrip": true, "special": true}],
"pre_tokenizer": {"type": "ByteLevel", "add_prefix_space": false},
"model": {"type": "BPE", "merges": ["a b"],
          "vocab": {"<s>": 0, "<pad>": 1, "</s>": 2, "<unk>": 3, "a": 4, "b": 5, "ab": 6}}})",
      R"({"pre_tokenizer": {"type": "Metaspace"}, "model": {"type": "BPE", "merges": [["▁", "a"]],
"vocab": {"<s>": 0, "<pad>": 1, "</s>": 2, "<unk>": 3, "a": 4, "▁": 5, "▁a": 6}}})",
      R"({"pre_tokenizer": {"type": "Metaspace", "replacement": "▁"},
"model": {"type": "Unigram", "unk_id": 3,
          "vocab": [["<s>", 0], ["<pad>", 0], ["</s>", 0], ["<unk>", 0], ["▁a", -1], ["b", -2]]}})"};
}

}  // namespace

const std::vector<FuzzTarget>& fuzz_targets() {
  static const std::vector<FuzzTarget> kTargets{
      {"architecture", accepts_architecture, architecture_samples},
      {"brackets", accepts_trees, tree_samples},
      {"character_map", accepts_character_map, character_map_samples},
      {"columns", accepts_columns, column_samples},
      {"command", accepts_command, command_samples},
      {"config", accepts_config, config_samples},
      {"conllu", accepts_conll, conll_samples},
      {"expression", accepts_expression, expression_samples},
      {"generation_config", accepts_generation_config, generation_config_samples},
      {"penman", accepts_penman, penman_samples},
      {"published_weights", accepts_published_weights, published_weight_samples},
      {"safetensors", accepts_tensors, tensor_samples},
      {"torch_file", accepts_torch_file, torch_file_samples},
      {"vectors", accepts_vectors, vector_samples},
      {"table", accepts_table, table_samples},
      {"token_file", accepts_token_file, token_file_samples},
      {"tokenizer", accepts_tokenizer, tokenizer_samples}};
  return kTargets;
}

}  // namespace xtrain::test
