#pragma once

#include <map>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "xtrain/base/files.h"

namespace xtrain::test {

// A model laid out as published ones are, with two layers of seeded weights and 300 ids. Tests
// may change it before they write it.
struct TinyModel {
  struct Weights {
    std::vector<int64_t> shape;
    std::string bytes;
    std::string type = "F32";
  };

  // A model_type, or else flan, byt5 or nllb. A byt5 has 384 ids.
  explicit TinyModel(const std::string& kind, int64_t dim = 16, int64_t positions = 24);

  // Gives an encoder a head for these labels.
  TinyModel& as_tagger(const std::vector<std::string>& labels);
  void write(const Path& folder) const;
  // A safetensors file of these.
  static std::string serialize(const std::map<std::string, Weights>& weights);

  nlohmann::json config;
  std::map<std::string, Weights> weights;

 private:
  void add(const std::string& name, std::vector<int64_t> shape, double centre = 0);
  void add_linear(const std::string& name, int64_t outputs, int64_t inputs);
  void add_norm(const std::string& name, int64_t width = 0);
  void make_bert();
  void make_distilbert();
  void make_modernbert();
  void make_t5(bool is_flan);
  void add_t5_layer(const std::string& stack, int layer, bool is_flan);
  void make_bart();

  std::string kind_;
  bool has_biases_ = true;
  int64_t dim_;
  int64_t positions_;
};

}  // namespace xtrain::test
