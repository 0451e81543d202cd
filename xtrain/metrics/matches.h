#pragma once

#include <cstddef>
#include <string>

namespace xtrain {

// How many things an output and its reference each have, and how many of them agree.
struct Matches {
  size_t correct = 0;
  size_t in_output = 0;
  size_t in_reference = 0;

  void operator+=(const Matches& other) {
    correct += other.correct;
    in_output += other.in_output;
    in_reference += other.in_reference;
  }

  // Each is 0 if there is nothing to count.
  double precision() const { return share(correct, in_output); }
  double recall() const { return share(correct, in_reference); }
  double f1() const { return share(2 * correct, in_output + in_reference); }

  // "P 50.00% = 1 / 2, R 25.00% = 1 / 4"
  std::string describe() const;

 private:
  static double share(size_t count, size_t total) {
    return total > 0 ? static_cast<double>(count) / total : 0;
  }
};

}  // namespace xtrain
