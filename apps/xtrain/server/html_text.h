#pragma once

#include <memory>
#include <string>
#include <vector>

namespace xtrain::server {

// A page or a fragment of HTML, whose text can be replaced.
class HtmlText {
 public:
  explicit HtmlText(const std::string& html);
  HtmlText(HtmlText&&) noexcept;
  ~HtmlText();

  // The runs of text between tags, but for code, scripts, styles and `translate="no"`.
  const std::vector<std::string>& runs() const;
  void replace(size_t run, const std::string& text);
  std::string html() const;

 private:
  struct Tree;
  std::unique_ptr<Tree> tree_;
};

}  // namespace xtrain::server
