#include "xtrain/parts/embedders.h"

#include <ATen/ops/cat.h>
#include <ATen/ops/tensor.h>

#include "xtrain/nn/device.h"
#include "xtrain/nn/initializer.h"
#include "xtrain/nn/ops.h"
#include "xtrain/parts/transforms.h"
#include "xtrain/parts/word_vectors.h"
#include "xtrain/text/vocab.h"

namespace xtrain {
namespace {

struct TableArgs {
  int emb_dim = 512;
  std::optional<int> factor_dim{};
  double weight_noise = 0;
  double word_dropout = 0;
  std::optional<double> fix_norm{};
  std::optional<int> vocab_size{};
  Child<Vocab> vocab{};
  Child<Reader> src_reader{};
  Child<Reader> trg_reader{};
};

constexpr std::tuple kTableRows{
    width_arg("emb_dim", &TableArgs::emb_dim, "The width, factors included."),
    arg("factor_dim", &TableArgs::factor_dim,
        "With a `!CompoundReader`: the part of the width that each further file takes; an eighth "
        "by default.")
        .at_least(1),
    arg("weight_noise", &TableArgs::weight_noise,
        "The deviation of Gaussian noise on the vectors, in training.")
        .or_global("weight_noise")
        .at_least(0),
    arg("word_dropout", &TableArgs::word_dropout,
        "In training, the share of each sentence's word types that become zero.")
        .at_least(0)
        .at_most(1),
    arg("fix_norm", &TableArgs::fix_norm, "Rescale each vector to this length.").above(0),
    arg("vocab_size", &TableArgs::vocab_size,
        "How many ids; by default as many as `vocab`, or else a reader, has.")
        .at_least(1),
    arg("vocab", &TableArgs::vocab, "The words."),
    arg("src_reader", &TableArgs::src_reader, "The reader, under a `src_embedder` key.")
        .or_ref("model.src_reader"),
    arg("trg_reader", &TableArgs::trg_reader, "The reader, anywhere else.")
        .or_ref("model.trg_reader")};

// A table of vectors for the words, and one for each factor.
class TableEmbedder : public Embedder, public Weighted {
 public:
  Tensor embed(TokenSpan ids, std::span<const Tokens> factors, const Packing& rows,
               Pass& pass) const final {
    std::vector parts{ops::look_up(tables_[0], ids)};
    for (const Tokens& factor : factors) {
      parts.push_back(ops::look_up(tables_.at(parts.size()), factor));
    }
    Tensor x = parts.size() == 1 ? parts[0] : at::cat(parts, 1);
    if (args_.fix_norm) {
      x = x.mul(x.square().sum(1, true).clamp_min(1e-24).rsqrt().mul(*args_.fix_norm));
    }
    if (!pass.is_training()) return x;
    if (args_.word_dropout > 0) x = x.mul(kept_words(ids, rows, pass.draw()));
    return args_.weight_noise > 0 ? x.add(noise(rows, pass.draw()), args_.weight_noise) : x;
  }

  void serve(Reader& reader) const final {
    if (reader.reads_labels()) throw InputError("{} cannot embed labels", path_);
    if (reader.factor_readers().size() + 1 != tables_.size()) {
      throw InputError(
          "{} has {} tables, but its reader gives {} ids for each token; set its src_reader", path_,
          tables_.size(), reader.factor_readers().size() + 1);
    }
    reader.fit_to(static_cast<Token>(tables_[0].size(0)), path_);
    for (size_t i = 1; const auto& factor : reader.factor_readers()) {
      factor->fit_to(static_cast<Token>(tables_[i++].size(0)), path_);
    }
  }

 protected:
  TableEmbedder(const TableArgs& args, Context& context)
      : args_(args),
        path_(context.path()),
        vocab_(context.build(args.vocab)),
        reader_(context.build(context.has(kEmbedsSource) ? args.src_reader : args.trg_reader)),
        size_(args.vocab_size.value_or(vocab_ ? vocab_->size()
                                              : (reader_ ? reader_->vocab_size() : 0))) {
    if (size_ == 0) {
      throw InputError("{} cannot tell how many ids there are; give it vocab or vocab_size", path_);
    }
  }

  void declare_tables(const std::function<Init(int64_t width)>& init) {
    const auto factors =
        reader_ ? reader_->factor_readers() : std::span<const std::shared_ptr<Reader>>();
    const int64_t factor_dim = args_.factor_dim.value_or(std::max(1, args_.emb_dim / 8));
    const int64_t word_dim = args_.emb_dim - (std::ssize(factors) * factor_dim);
    if (word_dim < 1 || (factors.empty() && args_.factor_dim)) {
      throw InputError(
          "{}: factor_dim needs a !CompoundReader, and must leave some of emb_dim to the words",
          path_);
    }
    tables_.push_back(parameters().declare("weight", {size_, word_dim}, init(word_dim)));
    for (const auto& factor : factors) {
      tables_.push_back(parameters().declare(fmt::format("factor_{}", tables_.size()),
                                             {factor->vocab_size(), factor_dim}, init(factor_dim)));
    }
  }

  void declare_tables(const WeightInit& args, Context& context) {
    declare_tables(
        [init = context.build(args.param_init)](int64_t width) { return init->for_vector(width); });
  }

  std::vector<std::string> words() const {
    if (!vocab_ && !reader_) throw InputError("{} needs a vocab", path_);
    std::vector<std::string> all;
    for (Token id = 0; id < std::min(size_, vocab_ ? vocab_->size() : reader_->vocab_size());
         ++id) {
      all.push_back(vocab_ ? vocab_->word(id) : reader_->spell({&id, 1}));
    }
    return all;
  }

  Token size() const { return size_; }
  const Tensor& word_table() const { return tables_[0]; }

 private:
  // The word dropout mask, [rows, 1]. All occurrences of a word in a sentence are dropped together.
  Tensor kept_words(TokenSpan ids, const Packing& rows, Random random) const {
    std::vector<float> kept;
    for (int64_t sentence = 0; sentence < rows.sentences(); ++sentence) {
      for (const Token id : ids.subspan(rows.offset(sentence), rows.length(sentence))) {
        kept.push_back(
            random.fork(rows.sentence_key(sentence)).fork(id).uniform() < args_.word_dropout ? 0
                                                                                             : 1);
      }
    }
    return to_device(at::tensor(kept)).unsqueeze(1);
  }

  Tensor noise(const Packing& rows, Random random) const {
    std::vector<Tensor> sentences;
    sentences.reserve(rows.sentences());
    for (int64_t i = 0; i < rows.sentences(); ++i) {
      sentences.push_back(
          ops::gaussian({rows.length(i), args_.emb_dim}, random.fork(rows.sentence_key(i))));
    }
    return at::cat(sentences);
  }

  TableArgs args_;
  std::string path_;
  std::shared_ptr<Vocab> vocab_;
  std::shared_ptr<Reader> reader_;
  Token size_;
  std::vector<Tensor> tables_;
};

struct SimpleWordEmbedder final : TableEmbedder {
  struct Args {
    TableArgs table{};
    WeightInit init{};
  };
  static constexpr auto spec = component<Embedder>(
      "SimpleWordEmbedder", "A learned vector for each word. Those of factors are put beside it.",
      include(&Args::table, kTableRows), include(&Args::init, kWeightInitRows));

  SimpleWordEmbedder(const Args& args, Context& context) : TableEmbedder(args.table, context) {
    declare_tables(args.init, context);
    parameters().allocate(context.random());
  }
};

class DenseWordEmbedder final : public TableEmbedder, public Projector {
 public:
  using AlsoA = Projector;
  struct Args {
    TableArgs table{};
    InitArgs init{};
  };
  static constexpr auto spec = component<Embedder>(
      "DenseWordEmbedder",
      "Embeddings with a bias, which a `!Softmax` can take as its `output_projector` by `!Ref`.",
      include(&Args::table, kTableRows), include(&Args::init, kInitRows));

  DenseWordEmbedder(const Args& args, Context& context) : TableEmbedder(args.table, context) {
    declare_tables(args.init.weights, context);
    bias_ = parameters().declare("bias", {size()},
                                 context.build(args.init.bias_init)->for_vector(size()));
    parameters().allocate(context.random());
  }

  const Tensor& weight() const override { return word_table(); }
  const Tensor& bias() const override { return bias_; }

 private:
  Tensor bias_;
};

struct PretrainedSimpleWordEmbedder final : TableEmbedder {
  struct Args {
    InputFile filename{};
    TableArgs table{};
  };
  static constexpr auto spec = component<Embedder>(
      "PretrainedSimpleWordEmbedder",
      "Embeddings that start from a file and are trained further. Words that it lacks start at "
      "random.",
      arg("filename", &Args::filename,
          "Vectors from GloVe, word2vec (text or binary) or fastText (.vec), gzipped or not.")
          .required()
          .for_new_model(),
      include(&Args::table, kTableRows));

  PretrainedSimpleWordEmbedder(const Args& args, Context& context)
      : TableEmbedder(args.table, context) {
    declare_tables([&](int64_t width) { return Init::glorot(size(), width); });
    parameters().allocate(context.random());
    if (!context.has_saved_weights()) read_word_vectors(args.filename.path, words(), word_table());
  }
};

}  // namespace

void register_embedders(Registry& registry) {
  registry.add<SimpleWordEmbedder>();
  registry.add<DenseWordEmbedder>();
  registry.add<PretrainedSimpleWordEmbedder>();
}

}  // namespace xtrain
