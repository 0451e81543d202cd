#pragma once

#include <string>

#include "xtrain/formats/value.h"

// The formats of UDPipe's `input` and `output`. Both functions throw an InputError for another
// name.
namespace xtrain::server {

// conllu, horizontal or vertical.
Sentences read_udpipe_format(const std::string& format, const std::string& data);
// These, or plaintext.
std::string write_udpipe_format(const std::string& format, const Sentences& sentences);

}  // namespace xtrain::server
