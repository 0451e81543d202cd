#include "xtrain/text/regex.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>
#include <unicode/uniset.h>

#include <array>
#include <new>

#include "xtrain/base/error.h"
#include "xtrain/text/unicode.h"

namespace xtrain {
namespace {

// Texts are made valid beforehand. PCRE2 would check the whole rest of one for each match.
constexpr uint32_t kMatchOptions = PCRE2_NO_UTF_CHECK | PCRE2_NOTEMPTY;

PCRE2_SPTR code_units(std::string_view text) { return reinterpret_cast<PCRE2_SPTR>(text.data()); }

std::string pcre2_message(int code) {
  std::array<PCRE2_UCHAR, 256> message{};
  pcre2_get_error_message(code, message.data(), message.size());
  return reinterpret_cast<const char*>(message.data());
}

[[noreturn]] void fail_to_match(int code) {
  throw Error("a regular expression failed: {}", pcre2_message(code));
}

}  // namespace

struct Regex::Compiled {
  std::unique_ptr<pcre2_code, void (*)(pcre2_code*)> code;
};

Regex::Regex(std::string_view pattern) {
  int error = 0;
  size_t offset = 0;
  compiled_ = std::make_unique<Compiled>(Compiled{
      {pcre2_compile(code_units(pattern), pattern.size(), PCRE2_UTF, &error, &offset, nullptr),
       pcre2_code_free}});
  if (!compiled_->code) {
    throw Error("the regular expression '{:.80}' is invalid: {}", pattern, pcre2_message(error));
  }
  pcre2_jit_compile(compiled_->code.get(), PCRE2_JIT_COMPLETE);
}

Regex::~Regex() = default;

std::vector<std::string_view> Regex::find_all(std::string_view text) const {
  const std::string valid = replace_invalid_utf8(text, "?");
  const std::unique_ptr<pcre2_match_data, void (*)(pcre2_match_data*)> match(
      pcre2_match_data_create(1, nullptr), pcre2_match_data_free);
  if (!match) throw std::bad_alloc();
  const size_t* span = pcre2_get_ovector_pointer(match.get());
  std::vector<std::string_view> matches;
  for (size_t at = 0; at < text.size(); at = span[1]) {
    const int status = pcre2_match(compiled_->code.get(), code_units(valid), valid.size(), at,
                                   kMatchOptions, match.get(), nullptr);
    if (status == PCRE2_ERROR_NOMATCH) break;
    if (status < 0) fail_to_match(status);
    matches.push_back(text.substr(span[0], span[1] - span[0]));
  }
  return matches;
}

std::string Regex::replace_all(std::string_view text, std::string_view replacement) const {
  const std::string valid = replace_invalid_utf8(text, "\uFFFD");
  std::string result;
  // If the result does not fit, `size` becomes what it needs.
  for (size_t size = (3 * valid.size()) + 1;;) {
    result.resize(size);
    const int status =
        pcre2_substitute(compiled_->code.get(), code_units(valid), valid.size(), 0,
                         kMatchOptions | PCRE2_SUBSTITUTE_GLOBAL | PCRE2_SUBSTITUTE_OVERFLOW_LENGTH,
                         nullptr, nullptr, code_units(replacement), replacement.size(),
                         reinterpret_cast<PCRE2_UCHAR*>(result.data()), &size);
    if (status >= 0) return result.substr(0, size);
    if (status != PCRE2_ERROR_NOMEMORY || size == PCRE2_UNSET) fail_to_match(status);
  }
}

std::string character_class(std::string_view set) {
  UErrorCode status = U_ZERO_ERROR;
  const icu::UnicodeSet characters(icu::UnicodeString::fromUTF8(set), status);
  if (U_FAILURE(status)) throw Error("the set '{}' is invalid: {}", set, u_errorName(status));
  std::string ranges = "[";
  for (int32_t i = 0; i < characters.getRangeCount(); ++i) {
    ranges += fmt::format(R"(\x{{{:X}}}-\x{{{:X}}})", characters.getRangeStart(i),
                          characters.getRangeEnd(i));
  }
  return ranges + "]";
}

}  // namespace xtrain
