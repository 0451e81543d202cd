#include "xtrain/nn/model_weights.h"

#include <ATen/ops/from_blob.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <list>
#include <ranges>
#include <set>

#include "xtrain/base/checksum.h"
#include "xtrain/base/pack.h"
#include "xtrain/base/profile.h"
#include "xtrain/base/strings.h"
#include "xtrain/nn/device.h"

namespace xtrain {
namespace {

constexpr std::string_view kKeptFilePrefix = "file:";

std::map<std::string, std::string> kept_checksums(const TensorTable& table) {
  std::map<std::string, std::string> checksums;
  for (const auto& [key, value] : table.metadata) {
    // Keep only the file name, so that an untrusted model cannot point outside its folder.
    if (key.starts_with(kKeptFilePrefix)) {
      checksums[Path(key.substr(kKeptFilePrefix.size())).filename()] = value;
    }
  }
  return checksums;
}

bool of_one_model(const TensorTable& a, const TensorTable& b) {
  const auto alike = [](const auto& x, const auto& y) {
    return x.first == y.first && x.second.shape == y.second.shape;
  };
  return std::ranges::equal(a.tensors, b.tensors, alike) && kept_checksums(a) == kept_checksums(b);
}

std::optional<std::string> first_under(const std::map<std::string, TensorView>& tensors,
                                       const std::string& path) {
  const auto found = tensors.lower_bound(path + ".");
  if (found == tensors.end() || !found->first.starts_with(path + ".")) return std::nullopt;
  return found->first;
}

void expect_none_under(const std::map<std::string, TensorView>& unused, const std::string& path,
                       const Path& name) {
  if (const auto found = first_under(unused, path))
    throw InputError("{} holds {}, for which the config has no place", name.string(), *found);
}

// Refuses stored weights with more layers than the group has. Layers are numbered within a
// parameter's name, as in "decoder.5.norm.weight".
void expect_no_further_layers(const TensorTable& stored, const Path& name,
                              const std::string& group_path, const ParameterGroup& group) {
  std::set<std::string> own;
  for (const Parameter& parameter : group.parameters()) own.insert(parameter.name);
  for (const std::string& parameter : own) {
    for (const std::string_view part : split(parameter, '.')) {
      const std::optional<int> layer = parse_number<int>(part);
      if (!layer) continue;
      const std::string next = std::string(parameter).replace(
          part.data() - parameter.data(), part.size(), std::to_string(*layer + 1));
      if (own.contains(next) || !stored.tensors.contains(join_path(group_path, next))) continue;
      throw InputError("{} holds {}, for which the config has no place: it asks for fewer layers",
                       name.string(), join_path(group_path, next));
    }
  }
}

TensorView view_in(const Tensor& flat, const Parameter& parameter) {
  if (flat.scalar_type() == at::kFloat)
    return {parameter.shape, span_of(flat).subspan(parameter.offset, parameter.size)};
  const std::span all(static_cast<const uint16_t*>(flat.const_data_ptr()), flat.numel());
  return {parameter.shape, {}, all.subspan(parameter.offset, parameter.size)};
}

// The result is flat, and only for reading.
Tensor tensor_of(const TensorView& stored) {
  return at::from_blob(const_cast<char*>(stored.bytes().data()), {std::ssize(stored)},
                       stored.is_bfloat16() ? at::kBFloat16 : at::kFloat);
}

bool load_grown(const Parameter& parameter, const TensorView& stored, const Tensor& place,
                const Regrow& regrow) {
  const std::vector<float> before = stored.widened();
  const Tensor values = to_host(place);
  if (!regrow || !regrow(parameter, {stored.shape, before}, span_of(values))) return false;
  place.copy_(values);
  return true;
}

std::vector<float> mean_of(const std::list<TensorFile>& files, const std::string& name) {
  std::vector<double> sum(files.front().table().tensors.at(name).size());
  for (const TensorFile& file : files)
    std::ranges::transform(sum, file.table().tensors.at(name).widened(), sum.begin(), std::plus());
  std::vector<float> mean(sum.size());
  std::ranges::transform(sum, mean.begin(), [&](double x) {
    return static_cast<float>(x / static_cast<double>(files.size()));
  });
  return mean;
}

}  // namespace

void save_weights(const Path& path, TensorTable table) {
  const bool has_bfloat16 =
      std::ranges::any_of(table.tensors | std::views::values, &TensorView::is_bfloat16);
  save_tensors(path, {kWeightsFormat.name, has_bfloat16 ? 2 : 1}, std::move(table));
}

void save_weights(const Path& path, const WeightCopy& weights, const KeptFiles& kept,
                  int64_t step) {
  const InPhase phase(Phase::saving);
  if (!weights.is_finite()) {
    throw Error("the weights have diverged and are not saved; lower the learning rate");
  }
  TensorTable table{.metadata = {{"step", std::to_string(step)}}};
  for (const auto& [name, bytes] : kept) {
    table.metadata[std::string(kKeptFilePrefix) + name] = Checksum().add(bytes).hex();
  }
  std::vector<Tensor> on_host;
  for (size_t i = 0; i < weights.groups().size(); ++i) {
    const Named<ParameterGroup>& group = weights.groups()[i];
    if (group.object->is_borrowed()) continue;
    on_host.push_back(weights.flat(i).cpu());
    for (const Parameter& parameter : group.object->parameters()) {
      table.tensors[join_path(group.path, parameter.name)] = view_in(on_host.back(), parameter);
    }
  }
  save_weights(path, std::move(table));
}

void load_group(const TensorFile& file, const Path& name, const std::string& group_path,
                const ParameterGroup& group, const Regrow& regrow) {
  const Tensor on_host = group.weights().cpu();
  for (const Parameter& parameter : group.parameters()) {
    const std::string path = join_path(group_path, parameter.name);
    const auto stored = file.table().tensors.find(path);
    if (stored == file.table().tensors.end()) {
      throw InputError("{} has no weights for {}", name.string(), path);
    }
    const Tensor place = on_host.narrow(0, parameter.offset, parameter.size);
    if (stored->second.shape == parameter.shape) {
      place.copy_(tensor_of(stored->second));
    } else if (!load_grown(parameter, stored->second, place, regrow)) {
      throw InputError("{} holds {} as {}, but the config makes it {}", name.string(), path,
                       stored->second.shape, parameter.shape);
    }
  }
  group.weights().copy_(on_host);
  if (!group.drops_layers()) expect_no_further_layers(file.table(), name, group_path, group);
}

bool holds_group(const TensorFile& file, const std::string& group_path) {
  return first_under(file.table().tensors, group_path).has_value();
}

void expect_place_for_all(const TensorFile& file, const Path& name, const std::string& group_path,
                          const ParameterGroup& group) {
  std::map<std::string, TensorView> left = file.table().tensors;
  for (const Parameter& parameter : group.parameters())
    left.erase(join_path(group_path, parameter.name));
  expect_none_under(left, group_path, name);
}

void load_weights(const TensorFile& file, const Path& name, const ParameterGroups& groups) {
  std::map<std::string, TensorView> left = file.table().tensors;
  for (const Named<ParameterGroup>& group : groups) {
    if (group.object->is_borrowed()) continue;
    load_group(file, name, group.path, *group.object);
    for (const Parameter& parameter : group.object->parameters()) {
      left.erase(join_path(group.path, parameter.name));
    }
  }
  // The file may hold other groups too, but no tensor of the loaded groups may be left unused.
  for (const Named<ParameterGroup>& group : groups) expect_none_under(left, group.path, name);
}

std::vector<std::string> kept_file_names(const TensorFile& weights) {
  std::vector<std::string> names;
  for (const auto& [name, checksum] : kept_checksums(weights.table())) names.push_back(name);
  return names;
}

void verify_kept_files(const TensorFile& weights, const Path& folder) {
  for (const auto& [name, checksum] : kept_checksums(weights.table())) {
    const Path path = folder / name;
    if (!is_present(path)) throw DamagedFile("{} is missing", path.string());
    if (Checksum().add_content(File::open_for_reading(path)).hex() != checksum) {
      throw DamagedFile("{} is damaged, or not the one that the model was trained with",
                        path.string());
    }
  }
}

void average_weights(std::span<const Path> inputs, const Path& output) {
  std::list<TensorFile> files;
  for (const Path& input : inputs) {
    const TensorFile& file = files.emplace_back(input, kWeightsFormat);
    if (of_one_model(files.front().table(), file.table())) continue;
    throw InputError("{} and {} differ in shapes or vocabularies, and cannot be averaged",
                     inputs.front().string(), input.string());
  }
  TensorTable mean = files.front().table();
  mean.metadata.erase("step");
  mean.metadata["averaged"] = std::to_string(inputs.size());
  std::list<std::vector<float>> storage;
  for (auto& [name, tensor] : mean.tensors) {
    const bool is_frozen = std::ranges::all_of(files, [&](const TensorFile& file) {
      return file.table().tensors.at(name).bytes() == tensor.bytes();
    });
    if (!is_frozen) tensor = {tensor.shape, storage.emplace_back(mean_of(files, name))};
  }
  save_weights(output, std::move(mean));
}

}  // namespace xtrain
