#include "xtrain/experiment/fine_tuning.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <optional>
#include <span>
#include <vector>

#include "xtrain/base/log.h"
#include "xtrain/data/reader.h"
#include "xtrain/experiment/saved_model.h"

namespace xtrain {
namespace {

// Where the stored rows of a table go: from `gap_at` on, they move down by `gap`.
struct RowPlaces {
  int64_t gap_at = 0;
  int64_t gap = 0;

  int64_t operator()(int64_t row) const { return row < gap_at ? row : row + gap; }
};

// The size of one of a component's sets of labels, in the model that it was loaded from and now.
struct LabelCounts {
  LabelCounts(const Context& context, const Named<ParameterGroup>& group, std::string_view name) {
    const std::string suffix = fmt::format(".{}.txt", name);
    const Origin& origin = group.origin.value();
    before = std::ranges::count(
        read_file(ModelFiles{origin.model_file}.data() / (origin.path + suffix)), '\n');
    now = std::ranges::count(context.kept_files().at(group.path + suffix), '\n');
  }

  int64_t gain() const { return now - before; }

  int64_t before;
  int64_t now;
};

// A parser's rows for the labels of root arcs follow those for the others.
std::optional<RowPlaces> places_of_relations(const Context& context,
                                             const Named<ParameterGroup>& group, int64_t before,
                                             int64_t now) {
  const LabelCounts inner(context, group, "relations");
  const LabelCounts roots(context, group, "root_relations");
  // A transition parser has a left and a right arc for each label, a biaffine one a matrix.
  const bool by_moves = group.tag == "TransitionParser";
  const int64_t per_root = by_moves ? 1 : now / std::max<int64_t>(1, inner.now + roots.now);
  const int64_t gap = inner.gain() * (by_moves ? 2 : per_root);
  if (now - before != gap + (roots.gain() * per_root)) return std::nullopt;
  return RowPlaces{before - (roots.before * per_root), gap};
}

// New rows start around the mean of the others, so that they are no likelier than an average token.
void start_new_rows(std::span<float> values, int64_t stored_rows, int64_t width, Random random) {
  constexpr double kShareOfSpread = 0.5;
  std::vector<double> means(width);
  std::vector<double> mean_squares(width);
  for (int64_t i = 0; i < stored_rows * width; ++i) {
    const double share = values[i] / static_cast<double>(stored_rows);
    means[i % width] += share;
    mean_squares[i % width] += share * values[i];
  }
  for (int64_t i = stored_rows * width; i < std::ssize(values); ++i) {
    const double mean = means[i % width];
    const double spread = std::sqrt(std::max(0.0, mean_squares[i % width] - (mean * mean)));
    values[i] = static_cast<float>(mean + (kShareOfSpread * spread * random.normal()));
  }
}

// The classes of an !IDReader are counted by its scorer's vocab_size, which the user raises.
bool scores_numbered_labels(const Context& context, const Named<ParameterGroup>& group) {
  return group.tag == "Softmax" &&
         std::ranges::any_of(context.built<Reader>(), [](const Named<Reader>& reader) {
           return reader.object->reads_labels();
         });
}

// A run that goes on has been through this check, and its vocabularies gain nothing more.
bool is_explained(const Context& context, int64_t new_rows) {
  return context.is_saved() || context.gains().contains(new_rows);
}

bool regrow(const Context& context, const Named<ParameterGroup>& group, const Parameter& parameter,
            const TensorView& stored, std::span<float> values) {
  const std::vector<int64_t>& shape = parameter.shape;
  if (shape.empty() || stored.shape.size() != shape.size() || parameter.matrices > 0) return false;
  const int64_t before = stored.shape[0];
  const int64_t new_rows = shape[0] - before;
  if (before == 0 || new_rows <= 0) return false;

  if (group.tag == "Tagger" && parameter.name.ends_with(".transitions")) {
    if (stored.shape[1] != before || !is_explained(context, new_rows)) return false;
    const RowPlaces place{before - 1, new_rows};  // The sentence's edge comes last.
    for (int64_t i = 0; i < before * before; ++i) {
      values[(place(i / before) * shape[1]) + place(i % before)] = stored.values[i];
    }
    return true;
  }
  if (!std::equal(shape.begin() + 1, shape.end(), stored.shape.begin() + 1)) return false;
  const int64_t width = parameter.size / shape[0];

  if ((group.tag == "BiaffineParser" && parameter.name.starts_with("label.")) ||
      (group.tag == "TransitionParser" && parameter.name.starts_with("actions."))) {
    const std::optional<RowPlaces> place = places_of_relations(context, group, before, shape[0]);
    for (int64_t row = 0; place && row < before; ++row) {
      std::ranges::copy(stored.values.subspan(row * width, width),
                        values.begin() + ((*place)(row)*width));
    }
    return place.has_value();
  }
  // Copying has two ways for each edit.
  const int64_t rows_per_entry = parameter.name.starts_with("copy.ways.") ? 2 : 1;
  if (!is_explained(context, new_rows / rows_per_entry) && !scores_numbered_labels(context, group))
    return false;
  std::ranges::copy(stored.values, values.begin());
  start_new_rows(values, before, width, context.random().fork(group.path).fork(parameter.name));
  return true;
}

}  // namespace

void load_inherited_weights(const Context& context) {
  std::map<Path, TensorFile> parents;
  for (const Named<Component>& component : context.built<Component>()) {
    if (!component.origin) continue;
    const ModelFiles files{component.origin->model_file};
    if (!parents.contains(files.config)) {
      expect_weights(files);
      verify_kept_files(
          parents.try_emplace(files.config, files.weights(), kWeightsFormat).first->second,
          files.data());
      log::info("Loading from {}", files.config.string());
    }
  }
  for (const Named<ParameterGroup>& group : parameter_groups(context)) {
    if (!group.origin) continue;
    const ModelFiles files{group.origin->model_file};
    const TensorFile& parent = parents.at(files.config);
    if (group.object->is_addition() && !holds_group(parent, group.origin->path)) continue;
    load_group(parent, files.weights(), group.origin->path, *group.object,
               [&](const Parameter& parameter, const TensorView& stored, std::span<float> values) {
                 return regrow(context, group, parameter, stored, values);
               });
  }
  for (const auto& [path, owner, tag, origin] : context.built<Weighted>()) {
    if (!origin) continue;
    const ModelFiles files{origin->model_file};
    expect_place_for_additions(parents.at(files.config), files.weights(), origin->path, *owner);
  }
}

}  // namespace xtrain
