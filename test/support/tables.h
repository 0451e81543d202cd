#pragma once

#include <map>

#include "test/support/scratch.h"

namespace xtrain::test {

using Grid = std::vector<std::vector<std::string>>;

// Saves a workbook. `sheets` holds the XML within each one's <sheetData>, by name, and `strings`
// that within <sst>. Style 1 is a date.
Path write_workbook(const Scratch& folder, const std::string& name,
                    const std::map<std::string, std::string>& sheets,
                    const std::string& strings = "");

// Saves the rows, of which the first is the header, as <stem>.tsv, .csv, .jsonl, .tmx and .xlsx.
std::vector<Path> write_in_all_formats(const Scratch& folder, const std::string& stem,
                                       const Grid& rows);

}  // namespace xtrain::test
