#include "xtrain/starter/yaml_names.h"

#include <nlohmann/json.hpp>

#include "xtrain/base/error.h"
#include "xtrain/text/table_column.h"
#include "xtrain/text/unicode.h"

namespace xtrain::starter {

// JSON's strings are YAML's too.
std::string yaml_string(const std::string& text) {
  if (find_invalid_utf8(text) != std::string::npos || text.find_first_of("{}") != std::string::npos)
    throw InputError("an experiment file cannot name {:?}; rename it without braces, in UTF-8",
                     text);
  return nlohmann::json(text).dump();
}

std::string file_in_yaml(const Path& name, const Path& experiment) {
  const std::optional<std::string> columns = columns_named_in(name);
  const Path file = file_behind(name);
  if (is_stream(file))
    throw InputError("{} is no file that an experiment could read again", file.string());
  const std::string ending = columns ? "#" + *columns : "";
  if (file.is_absolute()) return yaml_string(file.string() + ending);
  const Path relative = (real_path(file.parent_path()) / file.filename())
                            .lexically_relative(real_path(experiment.parent_path()));
  return yaml_string(relative.string() + ending).insert(1, "{EXP_DIR}/");
}

}  // namespace xtrain::starter
