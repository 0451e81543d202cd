#pragma once

#include "xtrain/base/files.h"

namespace xtrain {

// Like open_input(), but a name such as "news.xlsx#fr" gives that column of the table, with a line
// for each row. Several columns, as in "verbs.csv#1,3", are joined by tabs. Errors in the table
// name its own lines.
File open_text(const Path& name);

}  // namespace xtrain
