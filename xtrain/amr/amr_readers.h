#pragma once

#include <map>
#include "xtrain/amr/linear_graph.h"
#include "xtrain/config/component.h"
#include "xtrain/data/reader.h"
#include "xtrain/text/taught_spellings.h"
#include "xtrain/text/vocab.h"

namespace xtrain {

// A reader whose ids spell graphs. It may spell a concept or a constant in several pieces.
class GraphReader {
 public:
  // The reader itself if it is one, and else null.
  static const GraphReader* of(const Reader& reader) {
    return dynamic_cast<const GraphReader*>(&reader);
  }

  enum class Piece : uint8_t {
    whole,  // A token of linearize(), such as a bracket, a pointer or a role.
    unusable,
    first,  // It begins a concept or a plain constant.
    space,  // A space that begins one too, if an `inner` follows.
    inner,
    quote,   // It begins a string, which lasts until the next whole token.
    quoted,  // It may appear only inside a string.
  };

  virtual ~GraphReader() = default;
  virtual Piece kind_of(Token id) const = 0;
  // The tokens of linearize(). The ids after the reader's own stand for `extra_tokens`.
  virtual std::vector<std::string> graph_tokens(
      TokenSpan ids, std::span<const std::string> extra_tokens) const = 0;
};

// The concept of the graph for an empty sentence.
constexpr std::string_view kEmptyConcept = "amr-empty";

struct AmrFiles {
  std::vector<InputFile> train_files{};
  int min_count = 2;
};

constexpr std::tuple kAmrFileRows{
    kReadsAnnotatedFiles,
    arg("train_files", &AmrFiles::train_files, "PENMAN files to learn the vocabulary from.")
        .or_ref("train.src_file")
        .required()
        .for_new_model(),
    arg("min_count", &AmrFiles::min_count, "Rarer words are unknown.").at_least(1).for_new_model()};

// Learns or loads a vocabulary that is kept with the model. Fine-tuning adds entries after <unk>.
Vocab kept_amr_vocab(Context& context, std::string_view name,
                     const std::function<std::vector<std::string>()>& learn);

// Calls `use` with each graph of the files, in NFC. Throws an InputError if there is none.
void for_each_graph(std::span<const InputFile> files, const std::function<void(const Graph&)>& use);

class AmrReader final : public Reader, public GraphReader {
 public:
  struct Args {
    AmrFiles files{};
    bool remove_wiki = false;
    double shuffle_sibling_steps = 0;
  };
  static constexpr auto spec =
      component<Reader>("AmrReader",
                        "Reads the graphs of a PENMAN file as tokens, `( <0> want-01 :ARG0 ( <1> "
                        "boy ) )`, with siblings "
                        "by falling frequency of their role. It writes a graph on one line.",
                        include(&Args::files, kAmrFileRows),
                        arg("remove_wiki", &Args::remove_wiki, "Leave out the `:wiki` edges."),
                        arg("shuffle_sibling_steps", &Args::shuffle_sibling_steps,
                            "For so many updates, siblings are shuffled anew in each batch. Below "
                            "1, a share of all updates.")
                            .at_least(0));

  AmrReader(const Args& args, Context& context);

  const Args& args() const { return args_; }
  const Vocab& vocab() const { return vocab_; }
  // A token in the spelling of the training files.
  std::string as_taught(std::string token) const { return spellings_.apply(std::move(token)); }
  // The linearised graph of a record, or of an augmented variant of one.
  std::vector<std::string> tokens_of(std::string_view record) const;

  Token vocab_size() const override { return vocab_.size(); }
  Tokens encode(std::string_view record) const override;
  std::string spell(TokenSpan ids) const override;
  // Tokens that form no graph, as an unconstrained search may give, are written as they are.
  std::string decode(TokenSpan ids) const override;
  bool is_unknown(Token id) const override { return id == vocab_.unknown(); }
  std::string fingerprint() const override;

  Piece kind_of(Token id) const override { return is_unknown(id) ? Piece::unusable : Piece::whole; }
  std::vector<std::string> graph_tokens(TokenSpan ids,
                                        std::span<const std::string> extra_tokens) const override;

 private:
  class SiblingShuffling;

  Graph graph_of(std::string_view record) const;

  Args args_;
  Vocab vocab_;
  TaughtSpellings spellings_;
  SiblingOrder fixed_order_;
};

class AmrSentenceReader final : public Reader {
 public:
  struct Args {
    AmrFiles files{};
    bool lowercase = true;
  };
  static constexpr auto spec =
      component<Reader>("AmrSentenceReader",
                        "Reads the `# ::snt` comments of a PENMAN file, or plain lines. It splits "
                        "punctuation off the "
                        "words, and knows a rare word by its first letter's case and its ending.",
                        include(&Args::files, kAmrFileRows),
                        arg("lowercase", &Args::lowercase, "Ignore letter case."));

  AmrSentenceReader(const Args& args, Context& context);

  // The words as they are written.
  std::vector<std::string> words_of(std::string_view record) const;

  Token vocab_size() const override { return vocab_.size(); }
  Tokens encode(std::string_view record) const override;
  std::string spell(TokenSpan ids) const override;
  std::string decode(TokenSpan ids) const override;
  bool is_unknown(Token id) const override;
  std::string fingerprint() const override;

 private:
  std::vector<std::string> split_sentence(std::string_view sentence) const;
  std::vector<std::string> learn_words(const AmrFiles& files, const Context& context) const;

  bool lowercase_;
  bool composes_;
  bool keeps_spacing_;  // A target's punctuation says on which side it touches its word.
  Vocab vocab_;
  TaughtSpellings spellings_;
};

// Writes a linearised graph as PENMAN on one line. Throws an InputError if it is no graph.
std::string graph_line(std::span<const std::string> tokens);

// Splits at white space, and then the punctuation off each end. `apostrophes` stay on a word that
// they begin, and `joiner` marks the side on which punctuation was split off.
std::vector<std::string> split_amr_sentence(std::string_view sentence,
                                            std::u32string_view apostrophes = U"'’",
                                            std::string_view joiner = "");

}  // namespace xtrain
