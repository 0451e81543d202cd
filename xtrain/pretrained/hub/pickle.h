#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace xtrain::hub {

// The data in one of Python's pickles. A pickle is a program that may call any function. Here a
// call is only noted, with the function's name and its arguments: nothing is ever looked up or run.
class Pickle {
 public:
  using Id = uint32_t;  // Of a value. Values may refer to each other in cycles.

  struct Value {
    enum class Kind : uint8_t {
      other,  // None, or a float.
      integer,
      text,
      sequence,   // A tuple or a list, in `items`.
      mapping,    // Keys and values in turn, in `entries`.
      global,     // The name `text` in the `module`.
      call,       // `items` are the function and its arguments. It may have been given `entries`.
      reference,  // To something outside the pickle, which the one item describes.
    };

    Kind kind = Kind::other;
    int64_t integer = 0;
    std::string_view text{};
    std::string_view module{};
    std::vector<Id> items{};
    std::vector<Id> entries{};
  };

  // Takes one pickle from the start of `bytes`, which must outlive it. Throws Malformed.
  explicit Pickle(std::string_view& bytes);

  const Value& root() const { return values_[root_]; }
  const Value& operator[](Id id) const { return values_[id]; }
  const std::vector<Value>& values() const { return values_; }

 private:
  class Machine;

  std::vector<Value> values_;
  Id root_ = 0;
};

}  // namespace xtrain::hub
