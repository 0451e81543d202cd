#include "xtrain/text/xml_events.h"

#include <libxml/SAX2.h>
#include <libxml/parser.h>

#include <memory>
#include <span>

#include "xtrain/base/error.h"
#include "xtrain/base/strings.h"

namespace xtrain {
namespace {

std::string_view xml_text(const xmlChar* text) { return reinterpret_cast<const char*>(text); }

// The library keeps a file's declarations of entities in a document, which it leaves to its caller.
void free_xml_context(xmlParserCtxt* context) {
  xmlFreeDoc(context->myDoc);
  xmlFreeParserCtxt(context);
}

class XmlParser {
 public:
  XmlParser(const std::string& name, const XmlEvents& events) : name_(name), events_(events) {
    xmlSAXHandler handler{};
    handler.initialized = XML_SAX2_MAGIC;
    handler.startElementNs = on_open;
    handler.endElementNs = on_close;
    handler.characters = handler.ignorableWhitespace = handler.cdataBlock = on_text;
    handler.serror = on_error;
    context_.reset(xmlCreatePushParserCtxt(&handler, this, nullptr, 0, nullptr));
    if (!context_) throw std::bad_alloc();
    xmlCtxtUseOptions(context_.get(), XML_PARSE_NONET);
  }

  void push(std::string_view bytes, bool is_last) {
    const int status = xmlParseChunk(context_.get(), bytes.data(), static_cast<int>(bytes.size()),
                                     is_last ? 1 : 0);
    if (failure_) std::rethrow_exception(failure_);
    if (status != 0) throw InputError("{} is not valid XML", name_);
  }

 private:
  // An exception must not pass through the library.
  template <class Work>
  static void guarded(void* self, const Work& work) {
    auto& parser = *static_cast<XmlParser*>(self);
    try {
      if (!parser.failure_) work(parser);
    } catch (...) {
      parser.failure_ = std::current_exception();
    }
  }

  static void on_open(void* self, const xmlChar* name, const xmlChar* /*prefix*/,
                      const xmlChar* /*uri*/, int /*namespace_count*/,
                      const xmlChar** /*namespaces*/, int count, int /*defaulted*/,
                      const xmlChar** fields) {
    guarded(self, [&](XmlParser& parser) {
      constexpr int kFields = 5;  // Name, prefix, URI, and the two ends of the value.
      XmlEvents::Attributes attributes;
      for (; count > 0; --count, fields += kFields) {
        attributes[std::string(xml_text(fields[0]))] =
            replace_all(std::string(fields[3], fields[4]), "&#38;", "&");
      }
      if (parser.events_.open)
        parser.events_.open(xml_text(name), attributes,
                            xmlSAX2GetLineNumber(parser.context_.get()));
    });
  }

  static void on_close(void* self, const xmlChar* name, const xmlChar* /*prefix*/,
                       const xmlChar* /*uri*/) {
    guarded(self, [&](XmlParser& parser) {
      if (parser.events_.close) parser.events_.close(xml_text(name));
    });
  }

  static void on_text(void* self, const xmlChar* text, int size) {
    guarded(self, [&](XmlParser& parser) {
      if (parser.events_.text)
        parser.events_.text({reinterpret_cast<const char*>(text), static_cast<size_t>(size)});
    });
  }

  static void on_error(void* self, const xmlError* error) {
    guarded(self, [&](XmlParser& parser) {
      if (error->level == XML_ERR_WARNING && error->code != XML_WAR_UNDECLARED_ENTITY) return;
      throw InputError("{}:{}: invalid XML: {}", parser.name_, error->line,
                       split(error->message != nullptr ? error->message : "", '\n')[0]);
    });
  }

  const std::string& name_;
  const XmlEvents& events_;
  std::unique_ptr<xmlParserCtxt, void (*)(xmlParserCtxt*)> context_{nullptr, free_xml_context};
  std::exception_ptr failure_;
};

}  // namespace

void parse_xml(const std::string& name, const std::function<void(const ByteSink&)>& feed,
               const XmlEvents& events) {
  XmlParser parser(name, events);
  feed([&](std::string_view bytes) { parser.push(bytes, false); });
  parser.push({}, true);
}

}  // namespace xtrain
