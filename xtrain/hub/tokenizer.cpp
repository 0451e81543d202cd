#include "xtrain/hub/tokenizer.h"

#include <algorithm>

#include "xtrain/base/log.h"
#include "xtrain/hub/added_tokens.h"
#include "xtrain/hub/splitter.h"
#include "xtrain/hub/token_finder.h"

namespace xtrain::hub {
namespace {

// What a type of model uses unless its files say otherwise. An empty token is one that it lacks.
struct TokenizerHabits {
  std::string algorithm;
  std::vector<std::string> files;  // Without tokenizer.json. The first has the vocabulary.
  std::string unknown, opening, closing, padding, mask;
};

TokenizerHabits tokenizer_habits(std::string_view model_type, const std::string& source) {
  if (model_type == "bert") {
    return {"WordPiece", {"vocab.txt"}, "[UNK]", "[CLS]", "[SEP]", "[PAD]", "[MASK]"};
  }
  if (model_type == "roberta" || model_type == "bart") {
    return {"BPE", {"vocab.json", "merges.txt"}, "<unk>", "<s>", "</s>", "<pad>", "<mask>"};
  }
  if (model_type == "xlm-roberta") {
    return {"Unigram", {"sentencepiece.bpe.model"}, "<unk>", "<s>", "</s>", "<pad>", "<mask>"};
  }
  if (model_type == "t5") return {"Unigram", {"spiece.model"}, "<unk>", "", "</s>", "<pad>", ""};
  if (model_type == "marian") {
    return {"", {"vocab.json", "source.spm", "target.spm"}, "<unk>", "", "</s>", "<pad>", ""};
  }
  throw InputError("{}: there is no tokenizer for the model type '{}'", source, model_type);
}

// Old files do not name it.
std::string algorithm_in(const Json& tokenizer) {
  const Json& model = tokenizer.at("model");
  if (const auto type = json_option<std::string>(model, "type")) return *type;
  if (model.contains("merges")) return "BPE";
  if (model.at("vocab").is_array()) return "Unigram";
  return model.contains("continuing_subword_prefix") ? "WordPiece" : "WordLevel";
}

std::unique_ptr<Splitter> read_splitter(const TokenizerFiles& files, std::string_view model_type,
                                        Side side, std::string algorithm) {
  if (model_type == "marian") return read_marian_pieces(files, side);
  if (files.has("tokenizer.json")) algorithm = files.with_json("tokenizer.json", algorithm_in);
  if (algorithm == "WordPiece") return read_word_piece(files);
  if (algorithm == "BPE") return read_byte_pairs(files);
  if (algorithm == "Unigram") return read_unigram(files, model_type);
  throw InputError("{}: the model {} is not supported", files.describe("tokenizer.json"),
                   algorithm);
}

// Such tokenizers read the same files, but find words in other ways: with MeCab, for example.
void refuse_other_classes(const TokenizerFiles& files) {
  std::string name = files.setting<std::string>("tokenizer_class").value_or("PreTrainedTokenizer");
  if (name.ends_with("Fast")) name.resize(name.size() - 4);
  for (const char* known :
       {"Bert", "DistilBert", "Electra", "Roberta", "Bart", "XLMRoberta", "T5", "Marian"}) {
    if (name == fmt::format("{}Tokenizer", known)) return;
  }
  if (name == "PreTrainedTokenizer" || files.has("tokenizer.json")) return;
  throw InputError("{}: the tokenizer_class {} is not supported without a tokenizer.json",
                   files.describe("tokenizer_config.json"), name);
}

// One U+FFFD for each stray byte or unfinished character.
std::string as_valid_utf8(std::string_view bytes) {
  const auto can_be_finished = [](std::string_view start) {
    return find_invalid_utf8(std::string(start) + "\x80\x80") > 0;
  };
  std::string text;
  for (size_t at = 0; (at = find_invalid_utf8(bytes)) != std::string_view::npos;) {
    text.append(bytes.substr(0, at)).append("\uFFFD");
    size_t size = 1;
    while (at + size < bytes.size() && can_be_finished(bytes.substr(at, size + 1))) ++size;
    bytes.remove_prefix(at + size);
  }
  return text.append(bytes);
}

class PublishedTokenizer final : public Tokenizer {
 public:
  PublishedTokenizer(const TokenizerFiles& files, const TokenizerHabits& habits,
                     std::unique_ptr<Splitter> splitter)
      : splitter_(std::move(splitter)) {
    const bool framed = !habits.opening.empty();
    const AddedToken unknown = named_token(files, "unk_token", habits.unknown);
    const AddedToken opening = named_token(files, "cls_token", habits.opening);
    const AddedToken closing =
        named_token(files, framed ? "sep_token" : "eos_token", habits.closing);
    std::vector<AddedToken> special{unknown, opening, closing};
    special.push_back(named_token(files, "pad_token", habits.padding));
    special.push_back(named_token(files, "mask_token", habits.mask));
    for (const char* role : {"bos_token", "eos_token", "sep_token"}) {
      special.push_back(named_token(files, role, ""));
    }
    for (Token id = 0; id < pieces().size(); ++id) {  // T5's marks for masked spans.
      if (pieces()[id].starts_with("<extra_id_")) special.push_back({pieces()[id]});
    }
    added_ = read_added_tokens(files, pieces(), std::move(special));

    unknown_ = id_of(unknown.content);
    closing_ = id_of(closing.content);
    if (framed) opening_ = id_of(opening.content);
    size_ = std::max(pieces().size(), added_.rbegin()->first + 1);
    for (const auto& [id, token] : added_) {
      if (token.normalized) {
        after_normalizing_.add(splitter_->normalize(token.content), id, token);
      } else {
        before_normalizing_.add(token.content, id, token);
      }
    }
  }

  Tokens encode(std::string_view text) const override {
    Tokens ids;
    before_normalizing_.scan(text, ids, [&](std::string_view raw) {
      after_normalizing_.scan(splitter_->normalize(raw), ids,
                              [&](std::string_view plain) { splitter_->split(plain, ids); });
    });
    return ids;
  }

  Tokens encode_word(std::string_view word) const override {
    return word.empty() ? Tokens() : encode(fmt::format(" {}", word));
  }

  // A model may have more rows than its tokenizer has ids.
  std::string decode(TokenSpan ids) const override {
    std::string bytes;
    for (const Token id : ids) {
      if (id >= 0 && id < size_) bytes += text_of(id);
    }
    return std::string(strip_spaces(as_valid_utf8(bytes)));
  }

  Token size() const override { return size_; }

  const std::string& piece(Token id) const override {
    static const std::string kUnused;
    if (const auto found = added_.find(id); found != added_.end()) return found->second.content;
    return id < pieces().size() ? pieces()[id] : kUnused;
  }

  std::string text_of(Token id) const override {
    const auto found = added_.find(id);
    if (found == added_.end()) return piece(id).empty() ? "" : splitter_->text_of(piece(id));
    const AddedToken& token = found->second;
    if (token.special) return "";
    return (token.lstrip || !splitter_->keeps_spaces() ? " " : "") + token.content;
  }

  Token unknown() const override { return unknown_; }
  std::optional<Token> opening() const override { return opening_; }
  Token closing() const override { return closing_; }

 private:
  const PieceTable& pieces() const { return splitter_->pieces(); }

  Token id_of(const std::string& content) const {
    for (const auto& [id, token] : added_) {
      if (token.content == content) return id;
    }
    throw Malformed("the vocabulary has no '{}'", content);
  }

  std::unique_ptr<Splitter> splitter_;
  AddedTokens added_;
  TokenFinder before_normalizing_;
  TokenFinder after_normalizing_;
  Token size_ = 0;
  Token unknown_ = 0;
  std::optional<Token> opening_;
  Token closing_ = 0;
};

}  // namespace

Files fetch_tokenizer_files(const Repository& repository, std::string_view model_type) {
  const TokenizerHabits habits = tokenizer_habits(model_type, repository.source());
  Files files;
  const auto fetch = [&](const std::string& name) {
    const std::optional<Path> path = repository.find(name);
    if (path) files[name] = read_file(*path);
    return path.has_value();
  };
  if (model_type == "marian" || !fetch("tokenizer.json")) {
    for (const std::string& name : habits.files) files[name] = read_file(repository.require(name));
  }
  // A newer config holds what two other files used to.
  const auto is_complete = [](const Json& config) {
    return config.contains("added_tokens_decoder");
  };
  if (!fetch("tokenizer_config.json") ||
      !TokenizerFiles(files, repository.source()).with_json("tokenizer_config.json", is_complete)) {
    fetch("special_tokens_map.json");
    if (!files.contains("tokenizer.json")) fetch("added_tokens.json");
  }
  if (repository.is_offline() && model_type == "bert" && !files.contains("tokenizer_config.json")) {
    log::warn(
        "The cached copy of {} has no tokenizer_config.json, which says whether it keeps case",
        repository.source());
  }
  return files;
}

std::unique_ptr<Tokenizer> make_tokenizer(const Files& files, std::string_view model_type,
                                          Side side, const std::string& source) {
  const TokenizerHabits habits = tokenizer_habits(model_type, source);
  const TokenizerFiles reader(files, source);
  refuse_other_classes(reader);
  return reader.blaming(reader.has("tokenizer.json") ? "tokenizer.json" : habits.files[0], [&] {
    return std::make_unique<PublishedTokenizer>(
        reader, habits, read_splitter(reader, model_type, side, habits.algorithm));
  });
}

}  // namespace xtrain::hub
