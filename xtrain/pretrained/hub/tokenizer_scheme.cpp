#include "xtrain/pretrained/hub/tokenizer_scheme.h"

#include <algorithm>

#include "xtrain/pretrained/hub/family.h"
#include "xtrain/pretrained/hub/splitter.h"

namespace xtrain::hub {
namespace {

// Both are in the order of their ids.
constexpr std::string_view kM2m100Codes =
    "af am ar ast az ba be bg bn br bs ca ceb cs cy da de el en es et fa ff fi fr fy ga gd gl gu "
    "ha he hi hr ht hu hy id ig ilo is it ja jv ka kk km kn ko lb lg ln lo lt lv mg mk ml mn mr ms "
    "my ne nl no ns oc or pa pl ps pt ro ru sd si sk sl so sq sr ss su sv sw ta th tl tn tr uk ur "
    "uz vi wo xh yi yo zh zu";
constexpr std::string_view kMbart50Codes =
    "ar_AR cs_CZ de_DE en_XX es_XX et_EE fi_FI fr_XX gu_IN hi_IN it_IT ja_XX kk_KZ ko_KR lt_LT "
    "lv_LV my_MM ne_NP nl_XX ro_RO ru_RU si_LK tr_TR vi_VN zh_CN af_ZA az_AZ bn_IN fa_IR he_IL "
    "hr_HR id_ID ka_GE km_KH mk_MK ml_IN mn_MN mr_IN pl_PL ps_AF pt_XX sv_SE sw_KE ta_IN te_IN "
    "th_TH tl_XX uk_UA ur_PK xh_ZA gl_ES sl_SI";

std::vector<std::string> codes_in(std::string_view list) {
  const std::vector<std::string_view> codes = split_words(list);
  return {codes.begin(), codes.end()};
}

std::vector<TokenizerScheme> make_schemes() {
  using Languages = TokenizerScheme::Languages;
  const TokenizerScheme::SpecialTokens brackets{"[UNK]", "[CLS]", "[SEP]", "[PAD]", "[MASK]"};
  const TokenizerScheme::SpecialTokens framed{"<unk>", "<s>", "</s>", "<pad>", "<mask>"};
  const TokenizerScheme::SpecialTokens closed{"<unk>", "", "</s>", "<pad>", ""};
  const TokenizerScheme::SpecialTokens coded{"<unk>", "", "</s>", "<pad>", "<mask>", {"<s>"}};
  const TokenizerScheme::Numbering fairseq{{"<s>", "<pad>", "</s>", "<unk>"}, 3};
  const std::string spm = "sentencepiece.bpe.model";
  TokenizerScheme::SpecialTokens camembert = framed;
  camembert.others = {"<s>NOTUSED", "</s>NOTUSED", "<unk>NOTUSED"};
  return {{"Bert", {"vocab.txt"}, read_word_piece, brackets},
          {"Roberta", {"vocab.json", "merges.txt"}, read_byte_pairs, framed},
          {"Bart", {"vocab.json", "merges.txt"}, read_byte_pairs, framed},
          {"ModernBert", {"tokenizer.json"}, read_byte_pairs, brackets},
          {"XLMRoberta", {spm}, read_unigram, framed, fairseq},
          {"Camembert",
           {spm},
           read_unigram,
           camembert,
           {{"<s>NOTUSED", "<pad>", "</s>NOTUSED", "<unk>", "<unk>NOTUSED"}, 1}},
          {"T5", {"spiece.model"}, read_unigram, closed, {.has_sentinels = true}},
          {.name = "ByT5",
           .files = {},
           .read = read_bytes,
           .special = closed,
           .reads_tokenizer_json = false},
          {.name = "Marian",
           .files = {"vocab.json", "source.spm", "target.spm"},
           .read = read_listed_pieces,
           .special = closed,
           .has_target_tags = true,
           .reads_tokenizer_json = false},
          {.name = "M2M100",
           .files = {"vocab.json", spm},
           .read = read_listed_pieces,
           .special = coded,
           .languages = Languages{"__", codes_in(kM2m100Codes)},
           .reads_tokenizer_json = false},
          {"Nllb", {spm}, read_character_pairs, coded, fairseq, Languages{}},
          {.name = "MBart50",
           .files = {spm},
           .read = read_unigram,
           .special = coded,
           .numbering = fairseq,
           .languages = Languages{"", codes_in(kMbart50Codes)},
           .must_be_named = true}};
}

}  // namespace

std::string scheme_name_of(std::string tokenizer_class) {
  for (const std::string_view ending : {"Fast", "Tokenizer"}) {
    if (tokenizer_class.ends_with(ending))
      tokenizer_class.resize(tokenizer_class.size() - ending.size());
  }
  return tokenizer_class;
}

const TokenizerScheme* find_scheme(std::string_view name) {
  static const std::vector<TokenizerScheme> kSchemes = make_schemes();
  const auto found = std::ranges::find(kSchemes, name, &TokenizerScheme::name);
  return found == kSchemes.end() ? nullptr : &*found;
}

const TokenizerScheme& scheme_for(const TokenizerFiles& files, std::string_view model_type,
                                  const std::string& source) {
  const std::vector<std::string>& own = family_of(model_type, source).tokenizers;
  const std::string named =
      scheme_name_of(files.setting<std::string>("tokenizer_class").value_or(""));
  return *find_scheme(std::ranges::count(own, named) > 0 ? named : own.front());
}

}  // namespace xtrain::hub
