// Shows what xtrain makes of text with a published model, for comparing with other toolkits.
//
//   xtrain-probe-pretrained ids SOURCE TEXT          prints each line's ids, as the model has them
//   xtrain-probe-pretrained states SOURCE TEXT OUT   writes the last hidden states as raw float32:
//                                                    the encoder's, then any decoder's

#include <c10/core/GradMode.h>
#include <fmt/ranges.h>

#include "xtrain/base/threads.h"
#include "xtrain/nn/runtime.h"
#include "xtrain/pretrained/pretrained_encoder.h"
#include "xtrain/pretrained/pretrained_seq2seq.h"
#include "xtrain/text/line_source.h"

namespace xtrain {
namespace {

PackedIds published_ids(const PretrainedSource& source, const std::vector<std::string>& lines) {
  const auto tokenizer = source.tokenizer(hub::Side::source);
  PackedIds all;
  for (const std::string& line : lines) {
    Tokens ids = tokenizer->encode(line);
    if (const auto opening = tokenizer->opening()) ids.insert(ids.begin(), *opening);
    ids.push_back(tokenizer->closing());
    all.add(ids);
  }
  return all;
}

std::vector<Tensor> seq2seq_states(const SourceArgs& source,
                                   const std::vector<std::string>& lines) {
  Context context;
  const PretrainedSeq2Seq model({.source = source}, context);
  Batch batch;
  for (const std::string& line : lines)
    batch.add(model.src_reader().encode(line), model.trg_reader().encode(line), batch.size());
  Pass pass = Pass::evaluation();
  const nn::Memory encoded = model.core().encode(batch.src, {}, pass);
  return {encoded.states, model.core().decoder_states(encoded, batch, pass)};
}

Tensor encoder_states(const SourceArgs& source, const PackedIds& ids) {
  Context context;
  Pass pass = Pass::evaluation();
  return PretrainedEncoder({.source = source, .mixed_layers = 1}, context)
      .mixed_states(ids, Packing(ids.offsets), pass);
}

void probe(const std::vector<std::string>& args) {
  const bool wants_ids = args.size() == 3 && args[0] == "ids";
  if (!wants_ids && (args.size() != 4 || args[0] != "states")) {
    throw InputError("usage: xtrain-probe-pretrained ids SOURCE TEXT | states SOURCE TEXT OUT");
  }
  start_runtime(thread_count());
  const c10::NoGradGuard no_grad;
  std::vector<std::string> lines;
  LineSource text(args[2]);
  for (std::string line; text.next(line);) lines.push_back(line);
  Context context;
  const SourceArgs name{args[1]};
  const PretrainedSource source(name, std::nullopt, context);
  const PackedIds ids = published_ids(source, lines);
  if (wants_ids) {
    for (size_t i = 0; i < ids.size(); ++i) fmt::print("{}\n", fmt::join(ids[i], " "));
    return;
  }
  const std::vector<Tensor> all = source.architecture().decoder
                                      ? seq2seq_states(name, lines)
                                      : std::vector{encoder_states(name, ids)};
  save_file(args[3], [&](const File& out) {
    for (const Tensor& states : all) out.write(bytes_of(span_of(states)));
  });
}

}  // namespace
}  // namespace xtrain

int main(int argc, char** argv) try {
  xtrain::probe({argv + 1, argv + argc});
} catch (const std::exception& error) {
  std::fprintf(stderr, "error: %s\n", error.what());
  return 1;
}
