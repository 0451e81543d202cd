#include "xtrain/pretrained/hub/weight_listing.h"

#include "xtrain/pretrained/hub/tokenizer_files.h"

namespace xtrain::hub {
namespace {

// Published indices have well under a megabyte.
constexpr size_t kMaxIndexBytes = size_t{16} << 20;

std::set<std::string> shards_in(const Repository& repository, const std::string& name) {
  std::set<std::string> shards;
  try {
    const MappedFile file(repository.require(name));
    if (file.bytes().size() > kMaxIndexBytes)
      throw Malformed("it is larger than the limit of {} MB", kMaxIndexBytes >> 20);
    const Json json = parse_json_object(file.bytes());
    // Shard names need no check here: the repository refuses one that leads outside it.
    for (const Json& shard : json.at("weight_map")) shards.insert(shard.get<std::string>());
  } catch (const Json::exception&) {
    throw InputError("{}: {} has no weight_map that can be read", repository.source(), name);
  } catch (const Malformed& fault) {
    throw InputError("{}: {} has no weight_map that can be read: {}", repository.source(), name,
                     fault.what());
  }
  return shards;
}

}  // namespace

WeightListing::WeightListing(const Repository& repository) {
  for (const std::string whole : {"model.safetensors", "pytorch_model.bin"}) {
    if (repository.has(whole)) {
      names = {whole};
    } else if (repository.has(whole + ".index.json")) {
      names = shards_in(repository, whole + ".index.json");
    }
    if (!names.empty()) return;
    are_safetensors = false;
  }
  if (repository.is_offline()) repository.require("model.safetensors");
  throw InputError("{} has no weights: model.safetensors is missing, and so is pytorch_model.bin",
                   repository.source());
}

}  // namespace xtrain::hub
