#include "test/fuzz/tables.h"

#include "test/support/tables.h"
#include "xtrain/text/line_reader.h"

namespace xtrain::test {

bool accepts_table(const std::string& bytes) {
  static const Scratch kFolder;
  const std::string ending = bytes.substr(0, bytes.find('\n'));
  const std::string content = bytes.substr(std::min(bytes.size(), ending.size() + 1));
  const bool is_known = ending == ".csv" || ending == ".json" || ending == ".tmx";
  const Path file = ending == ".xlsx"
                        ? write_workbook(kFolder, "t.xlsx", {{"S", content}}, "<si><t>a</t></si>")
                        : kFolder.write(is_known ? "t" + ending : "t", content);
  try {
    if (read_lines(with_suffix(file, "#1")).size() == read_lines(with_suffix(file, "#2")).size())
      return true;
  } catch (const InputError&) {
    return false;
  }
  throw std::logic_error("the columns of a table are equally long");
}

std::vector<std::string> table_samples() {
  const std::string memory =
      "<tmx><tu><tuv lang='a'><seg>b<ph>c</ph></seg></tuv><tuv lang='d'><seg/></tuv></tu></tmx>";
  const std::string sheet =
      "<row r='2'><c r='B2' t='s'><v>0</v></c><c r='C2'><v>1.5</v></c></row>"
      "<row><c/><c t='str'><v>_x0041_</v></c><c t='b'><v>1</v></c></row>";
  return {".tsv\nTitle\n\nfr\tbm\n\"Il dit \"\"oui\"\".\"\tƆwɔ.\nNon.\t\n",
          ".csv\nsep=;\n;fr;bm\n;\"a;\nb.\";c.\n;d.;e.\n",
          ".json\n{\"t\": {\"fr\": \"a\", \"bm\": [\"b\", 1]}}\n{\"t\": {\"fr\": null}}\n",
          ".tmx\n" + memory, ".xlsx\n" + sheet};
}

}  // namespace xtrain::test
