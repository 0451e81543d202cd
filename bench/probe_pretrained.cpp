// Shows what xtrain makes of text with a published model, for comparing with other toolkits. The
// last two arguments are for a model with language codes.
//
//   xtrain-probe-pretrained ids SOURCE TEXT OUT [SRC_LANG TRG_LANG]
//       writes each line's ids, as the model has them
//   xtrain-probe-pretrained states SOURCE TEXT OUT [SRC_LANG TRG_LANG]
//       writes raw float32 for each line: the encoder's last hidden states, then any decoder's as
//       it reads the same line, and then its log-probabilities after the last token

#include <fmt/ranges.h>

#include "xtrain/base/threads.h"
#include "xtrain/nn/runtime.h"
#include "xtrain/nn/thread_settings.h"
#include "xtrain/pretrained/pretrained_encoder.h"
#include "xtrain/pretrained/pretrained_seq2seq.h"
#include "xtrain/text/line_reader.h"

namespace xtrain {
namespace {

PackedIds published_ids(const PretrainedSource& source, const LanguageArgs& languages,
                        const std::vector<std::string>& lines) {
  const auto tokenizer = source.tokenizer(hub::Side::source);
  const std::optional<Token> first =
      languages.src_lang ? tokenizer->languages().at(*languages.src_lang) : tokenizer->opening();
  PackedIds all;
  for (const std::string& line : lines) {
    Tokens ids = tokenizer->encode(line);
    if (first) ids.insert(ids.begin(), *first);
    ids.push_back(tokenizer->closing());
    all.add(ids);
  }
  return all;
}

void write_numbers(const File& out, const Tensor& x) {
  out.write(bytes_of(span_of(x.contiguous())));
}

void write_seq2seq_states(const SourceArgs& source, const LanguageArgs& languages,
                          const std::vector<std::string>& lines, const File& out) {
  Context context;
  const PretrainedSeq2Seq model({.source = source, .languages = languages}, context);
  Tokens in_published_order;
  for (Token id = 0; id < model.trg_reader().vocab_size(); ++id)
    in_published_order.push_back(model.trg_reader().numbers().own(id));
  const InferenceScope inference;
  for (const std::string& line : lines) {
    Batch batch;
    batch.add(model.src_reader().encode(line), model.trg_reader().encode(line), 0);
    Pass pass = Pass::evaluation();
    const nn::Memory encoded = model.core().encode(batch.src, {}, pass);
    const Tensor decoded = model.core().decoder_states(encoded, batch, pass);
    write_numbers(out, encoded.states);
    write_numbers(out, decoded);
    write_numbers(
        out, ops::gather_rows(model.core().trace(batch, pass).log_probs[-1], in_published_order));
  }
}

void write_encoder_states(const SourceArgs& source, const PackedIds& ids, const File& out) {
  Context context;
  const PretrainedEncoder encoder({.source = source, .mixed_layers = 1}, context);
  const InferenceScope inference;
  Pass pass = Pass::evaluation();
  write_numbers(out, encoder.subword_states(ids, Packing(ids.offsets), pass));
}

void probe(const std::vector<std::string>& args) {
  if ((args.size() != 4 && args.size() != 6) || (args[0] != "ids" && args[0] != "states")) {
    throw InputError(
        "usage: xtrain-probe-pretrained ids|states SOURCE TEXT OUT [SRC_LANG TRG_LANG]");
  }
  start_runtime(thread_count());
  const std::vector<std::string> lines = read_lines(args[2]);
  const LanguageArgs languages = args.size() == 6 ? LanguageArgs{args[4], args[5]} : LanguageArgs{};
  Context context;
  const SourceArgs name{args[1]};
  const PretrainedSource source(name, std::nullopt, context);
  const PackedIds ids = published_ids(source, languages, lines);
  save_file(args[3], [&](const File& out) {
    if (args[0] == "ids") {
      for (size_t i = 0; i < ids.size(); ++i)
        out.write(fmt::format("{}\n", fmt::join(ids[i], " ")));
    } else if (source.architecture().decoder) {
      write_seq2seq_states(name, languages, lines, out);
    } else {
      write_encoder_states(name, ids, out);
    }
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
