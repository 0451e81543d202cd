#include "test/support/tiny_tokenizers.h"

#include <array>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "xtrain/base/error.h"
#include "xtrain/base/strings.h"
#include "xtrain/text/unicode.h"

namespace xtrain::test {
namespace {

using Pieces = std::vector<std::string>;

// Adds each printable character with each prefix.
Pieces with_ascii(Pieces pieces, const Pieces& prefixes) {
  for (const std::string& prefix : prefixes) {
    for (char character = '!'; character <= '~'; ++character) pieces.push_back(prefix + character);
  }
  return pieces;
}

std::string numbered_json(const Pieces& pieces) {
  nlohmann::json ids;
  for (size_t id = 0; id < pieces.size(); ++id) ids[pieces[id]] = id;
  return ids.dump();
}

void write_tiny_word_piece(const Path& folder) {
  const Pieces pieces = with_ascii({"[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]"}, {"", "##"});
  save_file(folder / "vocab.txt", join_lines(pieces));
  save_file(folder / "tokenizer_config.json", R"({"do_lower_case": false})");
}

void write_tiny_byte_pairs(const Path& folder, bool is_modern) {
  Pieces pieces = is_modern ? Pieces{"[CLS]", "[PAD]", "[SEP]", "[UNK]"}
                            : Pieces{"<s>", "<pad>", "</s>", "<unk>"};
  for (char32_t letter = '!'; letter < 324; ++letter) {
    if (letter <= '~' || (letter > 0xA0 && letter != 0xAD)) pieces.push_back(to_utf8({&letter, 1}));
  }
  Pieces merges;
  for (char letter = 'a'; letter <= 'z'; ++letter) {
    pieces.push_back(fmt::format("Ġ{}", letter));
    merges.push_back(fmt::format("Ġ {}", letter));
  }
  pieces.emplace_back(is_modern ? "[MASK]" : "<mask>");
  if (is_modern) {
    const nlohmann::json model{{"type", "BPE"},
                               {"vocab", nlohmann::json::parse(numbered_json(pieces))},
                               {"merges", merges}};
    save_file(
        folder / "tokenizer.json",
        nlohmann::json{{"normalizer", {{"type", "NFC"}}},
                       {"pre_tokenizer", {{"type", "ByteLevel"}, {"add_prefix_space", false}}},
                       {"model", model}}
            .dump());
    return;
  }
  save_file(folder / "vocab.json", numbered_json(pieces));
  save_file(folder / "merges.txt", "#version: 0.2\n" + join_lines(merges));
}

// A field of a protocol buffer that holds bytes.
std::string sized_field(int number, std::string_view bytes) {
  std::string field(1, static_cast<char>(number << 3 | 2));
  size_t size = bytes.size();
  for (; size >= 0x80; size >>= 7) field += static_cast<char>(size | 0x80);
  field += static_cast<char>(size);
  return field.append(bytes);
}

std::string tiny_unigram(const Pieces& special) {
  std::vector<std::pair<std::string, float>> pieces;
  for (const std::string& piece : with_ascii({"▁"}, {"", "▁"})) pieces.emplace_back(piece, -5);
  return sentencepiece_bytes(special, pieces);
}

void write_tiny_marian(const Path& folder) {
  Pieces pieces = with_ascii({"</s>", "<unk>", ">>de<<", "▁"}, {"", "▁"});
  while (pieces.size() < 299) pieces.push_back(fmt::format("▁w{}", pieces.size()));
  pieces.emplace_back("<pad>");
  save_file(folder / "vocab.json", numbered_json(pieces));
  for (const char* name : {"source.spm", "target.spm"}) {
    save_file(folder / name, tiny_unigram({"<unk>", "<s>", "</s>"}));
  }
}

// Its longer pieces are "▁a" to "▁z", and then "ab", "▁ab" and "cd".
void write_tiny_character_pairs(const Path& folder, bool is_listed) {
  Pieces pieces;
  for (char letter = 'a'; letter <= 'z'; ++letter) pieces.push_back(fmt::format("▁{}", letter));
  pieces.insert(pieces.end(), {"ab", "▁ab", "cd", "▁"});
  pieces = with_ascii(pieces, {""});
  std::vector<std::pair<std::string, float>> scored;
  for (const std::string& piece : pieces)
    scored.emplace_back(piece, -static_cast<float>(scored.size()));
  const std::string of_type_bpe = sized_field(2, "\x18\x02");
  save_file(folder / "sentencepiece.bpe.model",
            sentencepiece_bytes({"<unk>", "<s>", "</s>"}, scored, compiled_rules({{"²", "2"}})) +
                of_type_bpe);
  if (!is_listed) {
    save_file(folder / "special_tokens_map.json",
              R"({"additional_special_tokens": ["eng_Latn", "fra_Latn", "wol_Latn"]})");
    return;
  }
  std::ranges::sort(pieces);
  pieces.insert(pieces.begin(), {"<s>", "<pad>", "</s>", "<unk>"});
  save_file(folder / "vocab.json", numbered_json(pieces));
}

}  // namespace

std::string sentencepiece_bytes(const std::vector<std::string>& special,
                                const std::vector<std::pair<std::string, float>>& pieces,
                                std::string_view character_map) {
  std::string model;
  for (const std::string& piece : special) {
    const char* type = piece == "<unk>" ? "\x18\x02" : "\x18\x03";  // Unknown, or control.
    model += sized_field(1, sized_field(1, piece) + type);
  }
  for (const auto& [piece, score] : pieces) {
    const std::array scores{score};
    model += sized_field(1, sized_field(1, piece).append("\x15").append(bytes_of(scores)));
  }
  return model + sized_field(3, sized_field(2, character_map));
}

void write_tiny_tokenizer(const Path& folder, std::string_view kind) {
  if (kind == "bert" || kind == "distilbert" || kind == "electra") {
    write_tiny_word_piece(folder);
  } else if (kind == "roberta" || kind == "bart" || kind == "modernbert") {
    write_tiny_byte_pairs(folder, kind == "modernbert");
  } else if (kind == "xlm-roberta" || kind == "camembert" || kind == "mbart") {
    save_file(folder / "sentencepiece.bpe.model", tiny_unigram({"<unk>", "<s>", "</s>"}));
  } else if (kind == "t5" || kind == "flan" || kind == "mt5") {
    save_file(folder / "spiece.model", tiny_unigram({"<pad>", "</s>", "<unk>"}));
  } else if (kind == "m2m_100" || kind == "nllb") {
    write_tiny_character_pairs(folder, kind == "m2m_100");
  } else if (kind == "marian") {
    write_tiny_marian(folder);
  } else if (kind != "byt5") {
    throw Error("there is no tiny tokenizer for {}", kind);
  }
}

// A trie in which each node has a block of 256 units for its children.
std::string compiled_rules(const std::map<std::string, std::string>& rules) {
  std::vector<uint32_t> units(512);
  units[0] = 256 << 10;
  std::string replacements;
  for (const auto& [from, to] : rules) {
    size_t at = 0;
    for (const unsigned char byte : from) {
      at = at ^ (units[at] >> 10) ^ byte;
      if (units[at] != 0) continue;
      units[at] = (at ^ units.size()) << 10 | byte;
      units.resize(units.size() + 256);
    }
    units[at] |= 1U << 8;
    units[at ^ (units[at] >> 10)] = 1U << 31 | replacements.size();
    replacements += to + '\0';
  }
  units.insert(units.begin(), units.size() * 4);
  return std::string(bytes_of(units)) + replacements;
}

}  // namespace xtrain::test
