#include "xtrain/transducer/edit_decoding.h"

#include <numeric>

#include "xtrain/nn/device.h"
#include "xtrain/nn/op_support.h"
#include "xtrain/transducer/edit_aligner.h"

namespace xtrain {
namespace {

// Bounds the work of a step.
constexpr int32_t kMostChoicesInAStep = 24;

}  // namespace

EditDecoding::EditDecoding(std::span<const EditNetwork> networks, const EditSources& sources,
                           Alphabet alphabet)
    : sources_(sources), alphabet_(std::move(alphabet)) {
  for (const EditNetwork& network : networks) {
    Member& member = members_.emplace_back(&network, network.start(sources));
    for (int32_t word = 0; word < std::ssize(sources.symbols); ++word)
      member.pointers.push_back({word, static_cast<int32_t>(sources.symbols.offsets[word])});
  }
}

// The place of the word's </s>.
int32_t EditDecoding::end_of(const Pointer& pointer) const {
  return static_cast<int32_t>(sources_.symbols.offsets[pointer.word + 1]) - 1;
}

int32_t EditDecoding::choice_count(const Pointer& pointer) const {
  return std::min(end_of(pointer) - pointer.place + 1, kMostChoicesInAStep);
}

// Moves the pointer by the likeliest way to write that symbol, and returns its last action.
Token EditDecoding::follow(const Member& member, Pointer& pointer, Token written) const {
  if (pointer.first_choice < 0) return kStop;
  float best = 0;
  Token action = kCopy;
  const Pointer from = pointer;
  for (int32_t skipped = 0; skipped < choice_count(from); ++skipped) {
    const float* chances = ops::read_rows(member.chances)[from.first_choice + skipped];
    const int32_t place = from.place + skipped;
    if (written > kCopy && written < member.chances.size(1) && chances[written] > best) {
      best = chances[action = written];
      pointer.place = place;
    }
    if (!alphabet_.copies.empty() && alphabet_.copies[place] == written && chances[kCopy] > best) {
      best = chances[action = kCopy];
      pointer.place = place + 1;
    }
  }
  return action;
}

void EditDecoding::add_chances(const Member& member, const Pointer& pointer,
                               std::span<float> sums) const {
  const int32_t count = choice_count(pointer);
  float reached = 1;
  for (int32_t skipped = 0; skipped < count; ++skipped) {
    const std::span chances(ops::write_rows(member.chances)[pointer.first_choice + skipped],
                            member.chances.size(1));
    const int32_t place = pointer.place + skipped;
    const bool at_end = place == end_of(pointer);
    if (skipped + 1 == count) chances[kSkip] = 0;
    if (!at_end) chances[kStop] = 0;
    if (at_end || alphabet_.copies.empty()) chances[kCopy] = 0;
    for (size_t id = kCopy + 1; id < chances.size(); ++id) {
      if (!alphabet_.is_writable[id]) chances[id] = 0;
    }
    const float scale = reached / std::reduce(chances.begin(), chances.end(), 1e-30F);
    for (float& chance : chances) chance *= scale;
    reached = chances[kSkip];
    sums[kEndToken] += chances[kStop];
    if (chances[kCopy] > 0) sums[alphabet_.copies[place]] += chances[kCopy];
    for (size_t id = kCopy + 1; id < chances.size(); ++id) sums[id] += chances[id];
  }
}

void EditDecoding::step(Member& member, TokenSpan tokens, const Tensor& sums) const {
  EditSteps steps;
  EditChoices choices;
  for (int32_t row = 0; Pointer& pointer : member.pointers) {
    steps.actions.push_back(follow(member, pointer, tokens[row]));
    steps.places.push_back(pointer.place);
    pointer.first_choice = std::ssize(choices.steps);
    for (int32_t skipped = 0; skipped < choice_count(pointer); ++skipped)
      choices.add(row, pointer.place + skipped, skipped);
    ++row;
  }
  member.chances = to_host(member.network->step(member.state, steps, choices).exp_());
  for (int32_t row = 0; const Pointer& pointer : member.pointers)
    add_chances(member, pointer, {ops::write_rows(sums)[row++], alphabet_.is_writable.size()});
}

Tensor EditDecoding::step(TokenSpan tokens) {
  const Tensor sums = ops::new_rows(std::ssize(tokens), std::ssize(alphabet_.is_writable)).zero_();
  for (Member& member : members_) step(member, tokens, sums);
  // A symbol that no script writes stays possible, so that it can be scored and forced.
  constexpr double kLeastChance = 1e-30;
  return to_device(sums.div_(std::ssize(members_)).clamp_min_(kLeastChance).log_());
}

void EditDecoding::reorder(std::span<const int32_t> parents) {
  for (Member& member : members_) {
    member.state.reorder(parents);
    const std::vector<Pointer> before = std::exchange(member.pointers, {});
    for (const int32_t parent : parents) member.pointers.push_back(before[parent]);
  }
}

// Where the members expect to write the next symbol. A source's features come first, and get none.
std::vector<float> EditDecoding::attention(int32_t row) const {
  const int32_t word = members_[0].pointers[row].word;
  const auto features = static_cast<int64_t>(sources_.features.length(word)) - 1;
  std::vector<float> weights(features + sources_.symbols.length(word));
  for (const Member& member : members_) {
    const Pointer& pointer = member.pointers[row];
    for (int32_t skipped = 0; skipped < choice_count(pointer); ++skipped) {
      const float* chances = ops::read_rows(member.chances)[pointer.first_choice + skipped];
      weights[features + pointer.place + skipped - sources_.symbols.offsets[word]] +=
          std::reduce(chances + kSkip + 1, chances + member.chances.size(1)) /
          static_cast<float>(members_.size());
    }
  }
  return weights;
}

}  // namespace xtrain
