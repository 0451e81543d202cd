#include <algorithm>
#include <array>

#include "xtrain/text/byte_stream.h"
#include "xtrain/text/records.h"
#include "xtrain/text/row_source.h"
#include "xtrain/text/unicode.h"
#include "xtrain/text/xml_events.h"

namespace xtrain {
namespace {

class TmxRows final : public RowSource {
 public:
  explicit TmxRows(Path file) : file_(std::move(file)) {}

  Layout layout() const override { return Layout::keyed; }

  void scan(const Sink& take) override {
    CellRow row{};
    std::string source_language;
    std::string language;
    std::optional<std::string> segment;
    int codes_open = 0;
    const auto open = [&](std::string_view name, XmlEvents::Attributes& attributes, int64_t line) {
      if (name == "header") source_language = to_lower(attributes["srclang"]);
      if (name == "tu") row = {line};
      if (name == "tuv") language = to_lower(attributes["lang"]);
      if (name == "seg") segment.emplace();
      if (is_code(name)) ++codes_open;
    };
    const auto text = [&](std::string_view part) {
      if (segment && codes_open == 0) *segment += part;
    };
    std::vector<std::pair<std::string, std::string>> variants;
    const auto close = [&](std::string_view name) {
      if (is_code(name)) --codes_open;
      if (name == "seg") variants.emplace_back(language, std::exchange(segment, {}).value_or(""));
      if (name != "tu") return;
      // The source's column is the first, wherever it stands in a unit.
      std::ranges::stable_partition(variants,
                                    [&](const auto& one) { return one.first == source_language; });
      for (auto& [own_language, own_text] : std::exchange(variants, {})) {
        at_record(file_, row.line, [&] {
          if (own_language.empty()) throw InputError("a <tuv> of this unit has no xml:lang");
          if (!put(row, own_language, std::move(own_text)))
            throw InputError("this unit has two segments in '{}'", own_language);
        });
      }
      take(row);
    };
    parse_xml(file_.string(), [&](const ByteSink& sink) { feed(sink); }, {open, text, close});
  }

 private:
  // These hold the markup of the document that was translated, and not its text.
  static bool is_code(std::string_view name) {
    return std::ranges::count(std::array{"bpt", "ept", "it", "ph", "ut"}, name) > 0;
  }

  void feed(const ByteSink& sink) const {
    ByteStream stream(open_input(file_));
    for (std::string bytes; stream.read_more(bytes); bytes.clear()) sink(bytes);
    if (!stream.damage().empty()) throw InputError("{}: {}", file_.string(), stream.damage());
  }

  Path file_;
};

}  // namespace

std::unique_ptr<RowSource> tmx_rows(const Path& file) { return std::make_unique<TmxRows>(file); }

}  // namespace xtrain
