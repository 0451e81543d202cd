#include <algorithm>
#include <optional>
#include <tuple>
#include <utility>

#include "xtrain/data/batcher.h"

namespace xtrain {
namespace {

enum class Order : uint8_t { file, random, src, trg, src_trg, trg_src };

// What a batch holds so far.
struct Load {
  uint64_t sentences = 0;
  uint64_t trg_tokens = 0;
  uint64_t longest_src = 0;
  uint64_t longest_trg = 0;

  Load with(const Example& example) const {
    return {sentences + 1, trg_tokens + example.trg_len,
            std::max<uint64_t>(longest_src, example.src_len),
            std::max<uint64_t>(longest_trg, example.trg_len)};
  }

  uint64_t padded_words() const { return (longest_src + longest_trg) * sentences; }
};

// Every batcher of ours puts the examples in some order, then cuts wherever a batch is full.
class OrderedBatcher : public Batcher {
 public:
  std::vector<std::span<Example>> cut(std::span<Example> examples, Random random) const final {
    arrange(examples, random);
    const std::function<bool(const Load&)> fits = limit(examples);
    std::vector<std::span<Example>> batches;
    while (!examples.empty()) {
      Load load = Load().with(examples[0]);
      while (load.sentences < examples.size() && fits(load.with(examples[load.sentences]))) {
        load = load.with(examples[load.sentences]);
      }
      batches.push_back(examples.first(load.sentences));
      examples = examples.subspan(load.sentences);
      if (order_ != Order::file) {
        std::ranges::stable_sort(batches.back(), std::greater(), &Example::trg_len);
      }
    }
    return batches;
  }

 protected:
  OrderedBatcher(Order order, bool random_ties) : order_(order), random_ties_(random_ties) {}

  // Whether a batch may hold so much. A single sentence always makes a batch.
  virtual std::function<bool(const Load&)> limit(std::span<const Example> examples) const = 0;

 private:
  void arrange(std::span<Example> examples, Random random) const {
    if (order_ == Order::file) return;
    if (order_ == Order::random || random_ties_) random.shuffle(examples);
    if (order_ == Order::random) return;
    const bool src_first = order_ == Order::src || order_ == Order::src_trg;
    const bool both = order_ == Order::src_trg || order_ == Order::trg_src;
    std::ranges::stable_sort(examples, {}, [=](const Example& example) {
      const uint64_t first = src_first ? example.src_len : example.trg_len;
      const uint64_t second = src_first ? example.trg_len : example.src_len;
      return (first << 32) | (both ? second : 0);
    });
  }

  Order order_;
  bool random_ties_;
};

constexpr Retired kMultipleRow{
    "pad_src_to_multiple", "1",
    "batches have no padding, and layers that shorten a sentence fill it up themselves"};

template <class Args>
constexpr auto kTiesRow = arg("break_ties_randomly", &Args::break_ties_randomly,
                              "Mix sentences of equal length anew each epoch.");

struct BatcherName {
  std::string_view tag;
  std::string_view help;
};

// Indexed by Order.
constexpr std::array<BatcherName, 6> kSentenceBatchers{{
    {"InOrderBatcher", "A fixed number of sentences, in file order."},
    {"SentShuffleBatcher", "A fixed number of random sentences."},
    {"SrcBatcher", "A fixed number of sentences, sorted by source length."},
    {"TrgBatcher", "A fixed number of sentences, sorted by target length."},
    {"SrcTrgBatcher", "A fixed number of sentences, sorted by source, then target length."},
    {"TrgSrcBatcher", "A fixed number of sentences, sorted by target, then source length."},
}};

constexpr std::array<BatcherName, 6> kWordBatchers{{
    {},
    {"WordShuffleBatcher", "A budget of padded words, filled with random sentences."},
    {"WordSrcBatcher", "A budget of padded words, sorted by source length."},
    {"WordTrgBatcher", "A budget of padded words, sorted by target length."},
    {"WordSrcTrgBatcher", "A budget of padded words, sorted by source, then target length."},
    {"WordTrgSrcBatcher", "A budget of padded words, sorted by target, then source length."},
}};

template <class... Rows>
constexpr auto batcher_spec(const std::array<BatcherName, 6>& names, Order order, Rows... rows) {
  const BatcherName& name = names[static_cast<size_t>(order)];
  return component<Batcher>(name.tag, name.help, rows...);
}

class CountingBatcher : public OrderedBatcher {
 protected:
  CountingBatcher(Order order, bool random_ties, int batch_size)
      : OrderedBatcher(order, random_ties), batch_size_(batch_size) {}

  std::function<bool(const Load&)> limit(std::span<const Example> /*examples*/) const final {
    return [this](const Load& load) { return load.sentences <= batch_size_; };
  }

 private:
  uint64_t batch_size_;
};

template <Order kOrder>
class UnsortedSentenceBatcher final : public CountingBatcher {
 public:
  struct Args {
    int batch_size = 1;
  };

  static constexpr auto kSizeRow =
      arg("batch_size", &Args::batch_size, "Sentences in a batch.").at_least(1);
  static constexpr auto spec =
      batcher_spec(kSentenceBatchers, kOrder,
                   kOrder == Order::file ? kSizeRow : kSizeRow.required(), kMultipleRow);

  explicit UnsortedSentenceBatcher(const Args& args)
      : CountingBatcher(kOrder, false, args.batch_size) {}
};

template <Order kOrder>
class SortedSentenceBatcher final : public CountingBatcher {
 public:
  struct Args {
    int batch_size = 1;
    bool break_ties_randomly = true;
  };

  static constexpr auto spec = batcher_spec(
      kSentenceBatchers, kOrder,
      arg("batch_size", &Args::batch_size, "Sentences in a batch.").required().at_least(1),
      kTiesRow<Args>, kMultipleRow);

  explicit SortedSentenceBatcher(const Args& args)
      : CountingBatcher(kOrder, args.break_ties_randomly, args.batch_size) {}
};

constexpr std::string_view kWordBudgetHelp =
    "The most that (longest source + longest target) × sentences may be.";

class WordShuffleBatcher final : public OrderedBatcher {
 public:
  struct Args {
    int words_per_batch = 1;
  };

  static constexpr auto spec = batcher_spec(
      kWordBatchers, Order::random,
      arg("words_per_batch", &Args::words_per_batch, kWordBudgetHelp).required().at_least(1),
      kMultipleRow);

  explicit WordShuffleBatcher(const Args& args)
      : OrderedBatcher(Order::random, false), budget_(args.words_per_batch) {}

 private:
  std::function<bool(const Load&)> limit(std::span<const Example> /*examples*/) const override {
    return [this](const Load& load) { return load.padded_words() <= budget_; };
  }

  uint64_t budget_;
};

template <Order kOrder>
class SortedWordBatcher final : public OrderedBatcher {
 public:
  struct Args {
    std::optional<int> words_per_batch{};
    std::optional<double> avg_batch_size{};
    bool break_ties_randomly = true;

    void check(Problems& problems) const {
      if (words_per_batch.has_value() == avg_batch_size.has_value()) {
        problems.error("avg_batch_size",
                       "give exactly one of 'words_per_batch' and 'avg_batch_size'");
      }
    }
  };

  static constexpr auto spec = batcher_spec(
      kWordBatchers, kOrder,
      arg("words_per_batch", &Args::words_per_batch, kWordBudgetHelp).at_least(1),
      arg("avg_batch_size", &Args::avg_batch_size, "Or the budget in pairs of mean length.")
          .above(0),
      kTiesRow<Args>, kMultipleRow);

  explicit SortedWordBatcher(const Args& args)
      : OrderedBatcher(kOrder, args.break_ties_randomly), args_(args) {}

 private:
  std::function<bool(const Load&)> limit(std::span<const Example> examples) const override {
    double words = 0;
    for (const Example& example : examples) words += example.src_len + example.trg_len;
    const double budget = args_.avg_batch_size
                              ? *args_.avg_batch_size * words / static_cast<double>(examples.size())
                              : *args_.words_per_batch;
    return
        [budget](const Load& load) { return static_cast<double>(load.padded_words()) <= budget; };
  }

  Args args_;
};

class TokenBatcher final : public OrderedBatcher {
 public:
  struct Args {
    int max_tokens = 2048;
    bool sort_by_length = true;
  };

  static constexpr auto spec = component<Batcher>(
      "TokenBatcher",
      "A budget of real target tokens. Attention needs memory for length², so a batch also ends "
      "when sentences × longest² would pass 256 × max_tokens.",
      arg("max_tokens", &Args::max_tokens, "Target tokens in a batch, `</s>` included.")
          .at_least(1),
      arg("sort_by_length", &Args::sort_by_length,
          "False draws each batch at random, which costs little on the fused path."));

  explicit TokenBatcher(const Args& args)
      : OrderedBatcher(args.sort_by_length ? Order::trg_src : Order::random, true),
        max_tokens_(args.max_tokens) {}

 private:
  std::function<bool(const Load&)> limit(std::span<const Example> /*examples*/) const override {
    return [this](const Load& load) {
      const uint64_t longest = std::max(load.longest_src, load.longest_trg);
      return load.trg_tokens <= max_tokens_ &&
             load.sentences * longest * longest <= 256 * max_tokens_;
    };
  }

  uint64_t max_tokens_;
};

template <Order... kOrders>
void register_sorting_batchers(Registry& registry) {
  (registry.add<SortedSentenceBatcher<kOrders>>(), ...);
  (registry.add<SortedWordBatcher<kOrders>>(), ...);
}

}  // namespace

void register_batchers(Registry& registry) {
  registry.add<UnsortedSentenceBatcher<Order::file>>();
  registry.add<UnsortedSentenceBatcher<Order::random>>();
  registry.add<WordShuffleBatcher>();
  registry.add<TokenBatcher>();
  register_sorting_batchers<Order::src, Order::trg, Order::src_trg, Order::trg_src>(registry);
}

}  // namespace xtrain
