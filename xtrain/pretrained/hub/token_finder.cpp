#include "xtrain/pretrained/hub/token_finder.h"

#include <unicode/uchar.h>

#include "xtrain/pretrained/hub/splitter.h"

namespace xtrain::hub {
namespace {

char32_t take_last_character(std::string_view& text) {
  size_t start = text.size() - 1;
  while (start > 0 && (text[start] & 0xC0) == 0x80) --start;
  std::string_view last = text.substr(start);
  text = text.substr(0, start);
  const char32_t character = take_character(last);
  return last.empty() ? character : 0xFFFD;
}

bool is_word_character(char32_t character) {
  constexpr uint32_t kInWords =
      U_GC_L_MASK | U_GC_M_MASK | U_GC_ND_MASK | U_GC_NL_MASK | U_GC_PC_MASK;
  return (U_GET_GC_MASK(character) & kInWords) != 0;
}

bool touches_word(std::string_view before, std::string_view after) {
  return (!before.empty() && is_word_character(take_last_character(before))) ||
         (!after.empty() && is_word_character(take_character(after)));
}

std::string_view without_final_spaces(std::string_view text) {
  for (std::string_view rest = text; !rest.empty() && is_white_space(take_last_character(rest));) {
    text = rest;
  }
  return text;
}

}  // namespace

void TokenFinder::add(const std::string& spelling, Token id, const AddedToken& token) {
  if (spelling.empty()) return;
  entries_.try_emplace(spelling, id, token);
  lengths_[static_cast<unsigned char>(spelling[0])].insert(spelling.size());
}

const TokenFinder::Entries::value_type* TokenFinder::at_start_of(std::string_view text) const {
  for (const size_t length : lengths_[static_cast<unsigned char>(text[0])]) {
    const auto found = entries_.find(text.substr(0, length));
    if (found != entries_.end()) return &*found;
  }
  return nullptr;
}

void TokenFinder::scan(std::string_view text, Tokens& ids,
                       const std::function<void(std::string_view)>& between) const {
  size_t done = 0;
  for (size_t at = 0; at < text.size();) {
    const auto* entry = at_start_of(text.substr(at));
    const size_t start = at;
    at += entry == nullptr ? 1 : entry->first.size();
    if (entry == nullptr) continue;
    const auto& [id, token] = entry->second;
    std::string_view after = text.substr(at);
    if (token.single_word && touches_word(text.substr(0, start), after)) continue;

    std::string_view before = text.substr(done, start - done);
    if (token.lstrip) before = without_final_spaces(before);
    if (token.rstrip) at += take_while(after, is_white_space).size();
    if (!before.empty()) between(before);
    ids.push_back(id);
    done = at;
  }
  if (done < text.size()) between(text.substr(done));
}

}  // namespace xtrain::hub
