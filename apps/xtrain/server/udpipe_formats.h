#pragma once

#include <string>
#include <vector>

#include "xtrain/formats/value.h"

// The formats of UDPipe's `input` and `output`. The functions throw an InputError for another name.
namespace xtrain::server {

// The stretches between blank lines. As in a file, one of over 256 kB ends at the next line break.
std::vector<std::string_view> paragraphs_in(std::string_view text);

// conllu, generic_tokenizer, horizontal or vertical.
Sentences read_udpipe_format(const std::string& format, const std::string& data);
// conllu, horizontal, matxin, plaintext or vertical, with an option as in "vertical=paragraphs".
std::string write_udpipe_format(const std::string& format, const Sentences& sentences);

}  // namespace xtrain::server
