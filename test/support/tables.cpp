#include "test/support/tables.h"

#include <fcntl.h>

#include <nlohmann/json.hpp>

#include "xtrain/base/strings.h"
#include "xtrain/base/zip_file.h"

namespace xtrain::test {
namespace {

std::string as_xml(std::string_view text) {
  return replace_all(replace_all(text, "&", "&amp;"), "<", "&lt;");
}

}  // namespace

Path write_workbook(const Scratch& folder, const std::string& name,
                    const std::map<std::string, std::string>& sheets, const std::string& strings) {
  std::map<std::string, std::string> parts{
      {"xl/strings.xml", "<sst>" + strings + "</sst>"},
      {"xl/styles.xml", R"(<s><cellXfs><xf numFmtId="0"/><xf numFmtId="14"/></cellXfs></s>)"}};
  std::string list;
  std::string links = R"(<Relationship Id="s" Type="x/sharedStrings" Target="strings.xml"/>)"
                      R"(<Relationship Id="t" Type="x/styles" Target="/xl/styles.xml"/>)";
  for (const auto& [sheet, rows] : sheets) {
    const std::string id = std::to_string(parts.size());
    parts["xl/" + id + ".xml"] = "<worksheet><sheetData>" + rows + "</sheetData></worksheet>";
    list += fmt::format(R"(<sheet name="{}" r:id="{}"/>)", as_xml(sheet), id);
    links += fmt::format(R"(<Relationship Id="{0}" Type="x/worksheet" Target="{0}.xml"/>)", id);
  }
  parts["xl/workbook.xml"] =
      R"(<workbook xmlns:r="urn:r"><sheets>)" + list + "</sheets></workbook>";
  parts["xl/_rels/workbook.xml.rels"] = "<Relationships>" + links + "</Relationships>";
  std::vector<ZipMember> members;
  for (const auto& [part, xml] : parts) members.push_back({part, xml});
  write_zip(File::open_for_writing(folder / name, O_TRUNC), members);
  return folder / name;
}

std::vector<Path> write_in_all_formats(const Scratch& folder, const std::string& stem,
                                       const Grid& rows) {
  std::string tsv;
  std::string csv;
  std::string json;
  std::string units;
  std::string sheet;
  for (const std::vector<std::string>& row : rows) {
    nlohmann::ordered_json object;
    std::string unit;
    sheet += "<row>";
    for (size_t i = 0; i < row.size(); ++i) {
      const bool is_last = i + 1 == row.size();
      tsv += row[i] + (is_last ? "\n" : "\t");
      csv += '"' + replace_all(row[i], "\"", "\"\"") + (is_last ? "\"\r\n" : "\";");
      object[rows[0][i]] = row[i];
      unit += fmt::format(R"(<tuv xml:lang="{}"><seg>{}</seg></tuv>)", rows[0][i], as_xml(row[i]));
      sheet += R"(<c t="inlineStr"><is><t>)" + as_xml(row[i]) + "</t></is></c>";
    }
    sheet += "</row>";
    if (&row == rows.data()) continue;
    json += object.dump() + "\n";
    units += "<tu>" + unit + "</tu>\n";
  }
  return {folder.write(stem + ".tsv", tsv), folder.write(stem + ".csv", csv),
          folder.write(stem + ".jsonl", json),
          folder.write(stem + ".tmx", "<tmx><body>" + units + "</body></tmx>"),
          write_workbook(folder, stem + ".xlsx", {{"Sheet1", sheet}})};
}

}  // namespace xtrain::test
