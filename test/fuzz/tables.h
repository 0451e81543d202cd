#pragma once

#include <string>
#include <vector>

namespace xtrain::test {

// The first line of the bytes is the ending of the file's name. For .xlsx, the rest is a sheet's
// rows.
bool accepts_table(const std::string& bytes);
std::vector<std::string> table_samples();

}  // namespace xtrain::test
