#pragma once

#include <optional>
#include <string>
#include <vector>

#include "xtrain/api/predictor.h"

namespace xtrain::server {

struct ModelToServe {
  std::string name;
  Predictor predictor;
  std::optional<std::string> src_tag{};
};

struct Settings {
  std::string host = "127.0.0.1";
  int port = 5000;  // 0 takes any that is free.
  std::optional<std::string> api_key{};
  std::vector<std::string> allowed_hosts{};
  std::vector<std::string> allowed_origins{};
  size_t max_request_bytes = size_t{1} << 20;
  size_t max_queue = 256;  // Requests that are waiting for one model.
  double timeout = 60;     // Seconds.
};

// Answers requests until SIGTERM or SIGINT, and then finishes those that it has accepted.
void serve(std::vector<ModelToServe> models, const Settings& settings);

}  // namespace xtrain::server
