#include "apps/xtrain/server/html_text.h"

#include <libxml/HTMLparser.h>
#include <libxml/HTMLtree.h>

#include <algorithm>
#include <array>

#include "xtrain/base/error.h"
#include "xtrain/text/regex.h"
#include "xtrain/text/unicode.h"

namespace xtrain::server {
namespace {

std::string_view view_of(const xmlChar* text) {
  return text != nullptr ? reinterpret_cast<const char*>(text) : "";
}

bool is_left_alone(const xmlNode& element) {
  const xmlAttr* attribute = xmlHasProp(&element, reinterpret_cast<const xmlChar*>("translate"));
  return std::ranges::count(std::array{"script", "style", "code", "pre", "kbd", "samp", "textarea"},
                            view_of(element.name)) > 0 ||
         (attribute != nullptr && attribute->children != nullptr &&
          to_lower(view_of(attribute->children->content)) == "no");
}

}  // namespace

struct HtmlText::Tree {
  std::unique_ptr<xmlDoc, decltype(&xmlFreeDoc)> document;
  bool is_page;
  std::vector<xmlNode*> nodes{};
  std::vector<std::string> runs{};

  // The parser limits the depth.
  void gather(xmlNode* first) {
    // HTML shows a line break as a space, and it may fall within a sentence.
    static const Regex kSpaces(R"([ \t\r\n]+)");
    for (xmlNode* node = first; node != nullptr; node = node->next) {
      if (node->type == XML_ELEMENT_NODE && !is_left_alone(*node)) gather(node->children);
      if (node->type != XML_TEXT_NODE || xmlIsBlankNode(node) != 0) continue;
      nodes.push_back(node);
      runs.push_back(kSpaces.replace_all(view_of(node->content), " "));
    }
  }
};

// A fragment is read as the body of a page, so that text at its start is not put in a paragraph.
// One that closes the body is a page, or what follows would be lost.
HtmlText::HtmlText(const std::string& html) {
  static const Regex kPageTag(R"((?i)</?(?:!doctype|html|head|body)[\s>])");
  const bool is_page = !kPageTag.find_all(html).empty();
  const std::string page = is_page ? html : "<html><body>" + html;
  xmlDoc* document = htmlReadMemory(
      page.data(), static_cast<int>(page.size()), nullptr, "UTF-8",
      HTML_PARSE_NONET | HTML_PARSE_NOERROR | HTML_PARSE_NOWARNING | HTML_PARSE_NODEFDTD);
  tree_ = std::make_unique<Tree>(Tree{{document, xmlFreeDoc}, is_page});
  const xmlError* error = xmlGetLastError();
  const bool was_cut = error != nullptr && error->level == XML_ERR_FATAL;
  xmlResetLastError();
  if (document == nullptr || was_cut)
    throw InputError("the HTML cannot be read, or is nested too deeply");
  tree_->gather(document->children);
}

HtmlText::HtmlText(HtmlText&&) noexcept = default;
HtmlText::~HtmlText() = default;

const std::vector<std::string>& HtmlText::runs() const { return tree_->runs; }

void HtmlText::replace(size_t run, const std::string& text) {
  xmlNodeSetContent(tree_->nodes.at(run), reinterpret_cast<const xmlChar*>(text.c_str()));
}

std::string HtmlText::html() const {
  xmlDoc* document = tree_->document.get();
  const std::unique_ptr<xmlOutputBuffer, decltype(&xmlOutputBufferClose)> buffer(
      xmlAllocOutputBuffer(nullptr), xmlOutputBufferClose);
  xmlNode* first =
      tree_->is_page ? document->children : xmlDocGetRootElement(document)->last->children;
  for (xmlNode* node = first; node != nullptr; node = node->next) {
    if (node->type == XML_DTD_NODE) {
      xmlOutputBufferWriteString(buffer.get(), "<!DOCTYPE html>\n");
    } else {
      htmlNodeDumpFormatOutput(buffer.get(), document, node, "UTF-8", /*format=*/0);
    }
  }
  return {reinterpret_cast<const char*>(xmlOutputBufferGetContent(buffer.get())),
          xmlOutputBufferGetSize(buffer.get())};
}

}  // namespace xtrain::server
