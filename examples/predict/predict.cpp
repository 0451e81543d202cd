// Loads a saved model, and has it translate, tag or parse each further argument.
//
// usage: predict MODEL TEXT...
#include <fmt/format.h>
#include <xtrain/api/predictor.h>

int main(int argc, char** argv) try {
  if (argc < 3) throw std::invalid_argument("usage: predict MODEL TEXT...");
  const auto predictor = xtrain::Predictor::load(argv[1]);
  std::vector<xtrain::Value> inputs;
  for (const char* text : std::span(argv + 2, argv + argc)) inputs.emplace_back(xtrain::Text{text});

  for (const xtrain::Result& result : predictor.predict(inputs)) {
    fmt::print("{}", predictor.format({&result, 1}));
    if (result.candidates.empty()) continue;
    if (const auto score = result.candidates[0].score)
      fmt::print("log-probability: {:.3f}\n", *score);
  }
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
