#include "xtrain/pretrained/hub/pickle.h"

#include <algorithm>
#include <cstring>
#include <map>

#include "xtrain/pretrained/hub/tokenizer_files.h"

namespace xtrain::hub {

// The stack machine of pickle protocols 2 to 5, for the opcodes that plain data needs.
class Pickle::Machine {
 public:
  Machine(std::string_view& bytes, std::vector<Value>& values) : bytes_(bytes), values_(values) {}

  Id run() {
    // A model takes some thirty steps for each tensor.
    constexpr size_t kMostSteps = 1'000'000;
    for (size_t step = 0; step < kMostSteps; ++step) {
      const auto code = take_number<uint8_t>();
      if (code == '.') return pop();
      if (!read_scalar(code) && !read_container(code) && !read_object(code) && !keep_books(code))
        throw Malformed("its pickle has the opcode {:#04x}, which weights do not need", code);
    }
    throw Malformed("its pickle is longer than the limit of {} steps", kMostSteps);
  }

 private:
  using enum Value::Kind;

  std::string_view take(size_t count) {
    if (count > bytes_.size()) throw Malformed("it is cut off");
    const std::string_view taken = bytes_.substr(0, count);
    bytes_.remove_prefix(count);
    return taken;
  }

  template <class Number>
  Number take_number() {
    Number number{};
    std::memcpy(&number, take(sizeof(Number)).data(), sizeof(Number));
    return number;
  }

  std::string_view take_line() {
    const std::string_view line = take(bytes_.find('\n'));
    take(1);
    return line;
  }

  // Little-endian, in two's complement. Of a longer number, the lowest 64 bits.
  int64_t take_long() {
    const std::string_view digits = take(take_number<uint8_t>());
    int64_t number = !digits.empty() && (digits.back() & 0x80) != 0 ? -1 : 0;
    std::memcpy(&number, digits.data(), std::min(digits.size(), sizeof(number)));
    return number;
  }

  void push(Value value) {
    stack_.push_back(static_cast<Id>(values_.size()));
    values_.push_back(std::move(value));
  }

  Id top() const {
    if (stack_.empty()) throw Malformed("its pickle is damaged");
    return stack_.back();
  }

  std::vector<Id> pop(size_t count) {
    if (count > stack_.size()) throw Malformed("its pickle is damaged");
    std::vector<Id> ids(stack_.end() - static_cast<int64_t>(count), stack_.end());
    stack_.resize(stack_.size() - count);
    return ids;
  }

  Id pop() { return pop(1)[0]; }

  std::vector<Id> pop_to_mark() {
    if (marks_.empty() || marks_.back() > stack_.size()) throw Malformed("its pickle is damaged");
    const size_t count = stack_.size() - marks_.back();
    marks_.pop_back();
    return pop(count);
  }

  void extend(std::vector<Id> Value::* list, const std::vector<Id>& ids) {
    std::vector<Id>& own = values_[top()].*list;
    own.insert(own.end(), ids.begin(), ids.end());
  }

  // The next four say whether they knew the opcode. The comments have Python's names.
  bool read_scalar(uint8_t code) {
    switch (code) {
      case 'G':  // BINFLOAT
        take(8);
        [[fallthrough]];
      case 'N':  // NONE
        push({});
        break;
      case 0x88:  // NEWTRUE
      case 0x89:  // NEWFALSE
        push({integer, code == 0x88 ? 1 : 0});
        break;
      case 'J':  // BININT
        push({integer, take_number<int32_t>()});
        break;
      case 'K':  // BININT1
        push({integer, take_number<uint8_t>()});
        break;
      case 'M':  // BININT2
        push({integer, take_number<uint16_t>()});
        break;
      case 0x8a:  // LONG1
        push({integer, take_long()});
        break;
      case 'X':  // BINUNICODE
      case 'T':  // BINSTRING
        push({.kind = text, .text = take(take_number<uint32_t>())});
        break;
      case 0x8c:  // SHORT_BINUNICODE
      case 'U':   // SHORT_BINSTRING
        push({.kind = text, .text = take(take_number<uint8_t>())});
        break;
      default:
        return false;
    }
    return true;
  }

  bool read_container(uint8_t code) {
    switch (code) {
      case ')':  // EMPTY_TUPLE
      case ']':  // EMPTY_LIST
        push({sequence});
        break;
      case '}':  // EMPTY_DICT
        push({mapping});
        break;
      case 0x85:  // TUPLE1 to TUPLE3
      case 0x86:
      case 0x87:
        push({.kind = sequence, .items = pop(code - 0x84)});
        break;
      case 't':  // TUPLE
        push({.kind = sequence, .items = pop_to_mark()});
        break;
      case 'a':  // APPEND
        extend(&Value::items, pop(1));
        break;
      case 'e':  // APPENDS
        extend(&Value::items, pop_to_mark());
        break;
      case 's':  // SETITEM
        extend(&Value::entries, pop(2));
        break;
      case 'u':  // SETITEMS
        extend(&Value::entries, pop_to_mark());
        break;
      default:
        return false;
    }
    return true;
  }

  bool read_object(uint8_t code) {
    switch (code) {
      case 'c': {  // GLOBAL
        const std::string_view module = take_line();
        push({.kind = global, .text = take_line(), .module = module});
        break;
      }
      case 0x93: {  // STACK_GLOBAL
        const std::vector<Id> parts = pop(2);
        push({.kind = global, .text = values_[parts[1]].text, .module = values_[parts[0]].text});
        break;
      }
      case 'R':   // REDUCE
      case 0x81:  // NEWOBJ
        push({.kind = call, .items = pop(2)});
        break;
      case 'b':  // BUILD, which sets attributes that weights have no use for
        pop();
        break;
      case 'Q':  // BINPERSID
        push({.kind = reference, .items = pop(1)});
        break;
      default:
        return false;
    }
    return true;
  }

  bool keep_books(uint8_t code) {
    switch (code) {
      case 0x80:  // PROTO
      case 0x95:  // FRAME
        take(code == 0x80 ? 1 : 8);
        break;
      case '(':  // MARK
        marks_.push_back(stack_.size());
        break;
      case 'q':  // BINPUT
        memo_[take_number<uint8_t>()] = top();
        break;
      case 'r':  // LONG_BINPUT
        memo_[take_number<uint32_t>()] = top();
        break;
      case 0x94:  // MEMOIZE
        memo_.insert_or_assign(static_cast<uint32_t>(memo_.size()), top());
        break;
      case 'h':  // BINGET
        recall(take_number<uint8_t>());
        break;
      case 'j':  // LONG_BINGET
        recall(take_number<uint32_t>());
        break;
      default:
        return false;
    }
    return true;
  }

  void recall(uint32_t key) {
    const auto found = memo_.find(key);
    if (found == memo_.end()) throw Malformed("its pickle is damaged");
    stack_.push_back(found->second);
  }

  std::string_view& bytes_;
  std::vector<Value>& values_;
  std::vector<Id> stack_;
  std::vector<size_t> marks_;
  std::map<uint32_t, Id> memo_;
};

Pickle::Pickle(std::string_view& bytes) { root_ = Machine(bytes, values_).run(); }

}  // namespace xtrain::hub
