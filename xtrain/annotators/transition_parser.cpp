#include "xtrain/annotators/transition_parser.h"

#include <ATen/ops/arange.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/embedding_bag.h>
#include <algorithm>
#include "xtrain/formats/conllu.h"
#include "xtrain/nn/device.h"
#include "xtrain/nn/growth.h"
#include "xtrain/nn/op_support.h"
#include "xtrain/nn/runtime.h"

namespace xtrain {
namespace {

constexpr auto kPlaces = static_cast<int64_t>(ParserState::kFocusSize);

}  // namespace

// Beam search for one sentence. Swaps make some move sequences longer, so a finished one stays in
// the beam until it is the best, when no other can overtake it.
class TransitionParser::Beam {
 public:
  struct Path {
    ParserState state;
    Tokens relations;
    double score = 0;
  };

  Beam(const TransitionParser& parser, int32_t words)
      : parser_(&parser), paths_{{ParserState(words), Tokens(words)}} {}

  const std::vector<Path>& paths() const { return paths_; }
  bool done() const { return paths_[0].state.done(); }

  // `scores` has a row for each path.
  void advance(kernels::ConstRows scores) {
    std::vector<Candidate> candidates;
    for (size_t path = 0; path < paths_.size(); ++path) propose(path, scores[path], candidates);
    const auto last = candidates.begin() + std::min(parser_->beam_size_, candidates.size());
    std::ranges::partial_sort(candidates, last, std::greater(), &Candidate::score);
    std::vector<Path> next;
    for (const auto& [score, path, action] : std::span(candidates.begin(), last)) {
      Path& grown = next.emplace_back(parser_->beam_size_ == 1 ? std::move(paths_[path])
                                                               : Path(paths_[path]));
      grown.score = score;
      if (action == nullptr) continue;
      if (const int32_t word = grown.state.apply(action->move); word > 0) {
        grown.relations[word - 1] = action->relation;
      }
    }
    paths_ = std::move(next);
  }

 private:
  struct Candidate {
    double score;
    size_t path;
    const Action* action;
  };

  void propose(size_t index, const float* log_probs, std::vector<Candidate>& candidates) const {
    constexpr float kHopeless = -1e9;  // Also what a diverged model's NaN becomes.
    const Path& path = paths_[index];
    if (path.state.done()) return candidates.push_back({path.score, index, nullptr});
    for (const Action& action : parser_->actions_) {
      const float log_prob = *log_probs++;
      if (!path.state.allows(action.move)) continue;
      candidates.push_back(
          {path.score + (log_prob > kHopeless ? log_prob : kHopeless), index, &action});
    }
  }

  const TransitionParser* parser_;
  std::vector<Path> paths_;  // Best first.
};

TransitionParser::TransitionParser(const Args& args, Context& context)
    : Head(args.inputs, context),
      beam_size_(args.beam_size),
      relations_(reader(), Relations::Trees::whole, context),
      actions_{{Move::shift}, {Move::swap}} {
  expect_not_to_read(arc_columns(), context);
  for (Token id = 0; id < relations_.size(); ++id) {
    if (id >= relations_.inner.size()) {
      actions_.push_back({Move::root, id});
    } else {
      actions_.insert(actions_.end(), {{Move::left, id}, {Move::right, id}});
    }
  }
  places_ = parameters().declare("places.weight", {kPlaces * args.hidden_dim, input_dim()},
                                 Init::glorot(kPlaces * input_dim(), args.hidden_dim), kPlaces);
  empty_places_ = parameters().declare("places.empty", {kPlaces, args.hidden_dim}, {});
  hidden_bias_ = declare_bias("hidden", args.hidden_dim);
  weight_ = declare_output("actions", args.hidden_dim, std::ssize(actions_));
  bias_ = declare_bias("actions", std::ssize(actions_));
  parameters().allocate(context.random());
}

Tensor TransitionParser::contributions(SentenceBatch& batch) const {
  return at::cat(
      {ops::linear(input(batch), places_).view({-1, empty_places_.size(1)}), empty_places_});
}

void TransitionParser::add_focus(const ParserState& state, int64_t sentence, const Packing& rows,
                                 std::vector<int32_t>& focus) {
  for (int64_t place = 0; const int32_t word : state.focus()) {
    const int64_t row = word == ParserState::kNoWord ? rows.rows() : rows.offset(sentence) + word;
    focus.push_back(static_cast<int32_t>((row * kPlaces) + place++));
  }
}

Tensor TransitionParser::hidden(const Tensor& contributions, std::span<const int32_t> focus,
                                const Packing& states, Pass& pass) const {
  const Tensor indices = ops::index_tensor(focus, contributions);
  const Tensor starts = at::arange(0, indices.size(0), kPlaces, indices.options());
  return activate(std::get<0>(at::embedding_bag(contributions, indices, starts)), hidden_bias_,
                  states, pass);
}

Tensor TransitionParser::log_probs_of_moves(const Tensor& hidden, TokenSpan moves) const {
  constexpr double kOtherMove = -1e4;
  Tokens of_actions;
  for (const Action& action : actions_) of_actions.push_back(static_cast<Token>(action.move));
  const Tensor wanted = ops::index_tensor(moves, hidden).unsqueeze(1);
  const Tensor differs = wanted.ge(0).logical_and(wanted.ne(ops::index_tensor(of_actions, hidden)));
  const Tensor scores = ops::linear(hidden, weight_, bias_).to(at::kFloat);
  return scores.masked_fill(differs, kOtherMove).logsumexp(1).sub(scores.logsumexp(1));
}

// The oracle's states do not depend on the model, so all of a batch's are scored at once.
Tensor TransitionParser::log_likelihoods(SentenceBatch& batch) const {
  std::vector<int32_t> focus;
  PackedIds gold;
  Tokens unlabelled;  // For each state, its move if that lacks a label.
  for (const Sentence& sentence : batch.sentences()) {
    const Layer<Arc> arcs = sentence.arcs();
    const std::vector<int32_t> heads = heads_of(sentence);
    ParserState state(static_cast<int32_t>(sentence.size()));
    Tokens actions;
    for (const Move move : oracle_moves(heads)) {
      add_focus(state, std::ssize(gold), batch.rows(), focus);
      const int32_t word = state.apply(move);
      const Action action{
          move, word > 0 ? relations_.id(arcs[word - 1].value(), batch.pass()) : kUnknownLabel};
      const auto found = std::ranges::find(actions_, action);
      actions.push_back(found != actions_.end() ? static_cast<Token>(found - actions_.begin())
                                                : kUnknownLabel);
      unlabelled.push_back(found != actions_.end() ? kUnknownLabel : static_cast<Token>(move));
    }
    if (heads.empty()) {  // The oracle needs a whole tree.
      unlabelled.push_back(kUnknownLabel);
      add_focus(state, std::ssize(gold), batch.rows(), focus);
      actions.push_back(kUnknownLabel);
    }
    gold.add(actions);
  }
  const Packing states = batch.packing(gold.offsets);
  const Tensor x = hidden(contributions(batch), focus, states, batch.pass());
  Tensor log_probs = ops::target_log_probs(x, weight_, bias_, gold.ids);
  if (std::ranges::max(unlabelled) >= 0)
    log_probs = log_probs.add(log_probs_of_moves(x, unlabelled));
  return ops::sum_by_sentence(log_probs, states);
}

void TransitionParser::annotate(SentenceBatch& batch) const {
  const Tensor table = contributions(batch);
  std::vector<Beam> beams;
  for (const Sentence& sentence : batch.sentences())
    beams.emplace_back(*this, static_cast<int32_t>(sentence.size()));
  while (true) {
    std::vector<int32_t> focus;
    std::vector<std::pair<Beam*, size_t>> first_rows;
    for (size_t i = 0; i < beams.size(); ++i) {
      if (beams[i].done()) continue;
      first_rows.emplace_back(&beams[i], focus.size() / kPlaces);
      for (const Beam::Path& path : beams[i].paths()) add_focus(path.state, i, batch.rows(), focus);
    }
    if (focus.empty()) break;
    const Tensor x = hidden(table, focus, Packing({0}), batch.pass());
    const Tensor scores = to_host(ops::linear(x, weight_, bias_).log_softmax(1));
    for_each_job(std::ssize(first_rows), [&](int64_t job) {
      first_rows[job].first->advance(ops::read_rows(scores).from(first_rows[job].second));
    });
  }
  for (size_t i = 0; i < beams.size(); ++i) {
    const Beam::Path& best = beams[i].paths()[0];
    for (size_t word = 0; const int32_t head : best.state.heads()) {
      batch.sentences()[i].set_arc(word, {head, relations_.label(best.relations[word])});
      ++word;
    }
  }
}

// A root label has one action, and any other label a left and a right one.
bool TransitionParser::grow(const Growth& growth) const {
  return growth.name().starts_with("actions.") && grow_relations(growth, 2, 1);
}

}  // namespace xtrain
