#include "xtrain/pretrained/publication.h"

#include "xtrain/pretrained/hub/tokenizer_files.h"
#include "xtrain/store/score_json.h"

namespace xtrain {

hub::Architecture Publication::architecture() const {
  return hub::read_architecture(files.at("config.json"), source);
}

std::unique_ptr<hub::Tokenizer> Publication::tokenizer() const {
  return hub::make_tokenizer(files, architecture().model_type, hub::Side::target, source);
}

void Publication::edit(const std::string& file,
                       const std::function<void(nlohmann::json&)>& change) {
  std::string& text = files.try_emplace(file, "{}").first->second;
  nlohmann::json content = hub::parse_json_object(text);
  // Python notes there where the files lay on their author's machine.
  for (const char* key :
       {"_name_or_path", "name_or_path", "special_tokens_map_file", "tokenizer_file"})
    content.erase(key);
  change(content);
  text = json_text(content, 2);
}

}  // namespace xtrain
