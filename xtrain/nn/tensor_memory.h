#pragma once

#include <c10/util/Exception.h>

#include <cstddef>
#include <functional>
#include <new>

#include "xtrain/base/memory.h"

namespace xtrain {

// Makes a tensor on the CPU that does not fit what is `available` fail as one on a GPU does, with a
// c10::OutOfMemoryError. Linux would grant the memory, and then swap or kill the process.
void limit_tensor_memory(std::function<size_t()> available = available_memory);

// Runs `work`, and says whether it came to its end without running out of memory on any device.
template <class Work>
bool fits_in_memory(const Work& work) {
  try {
    work();
    return true;
  } catch (const c10::OutOfMemoryError&) {
    return false;
  } catch (const std::bad_alloc&) {
    return false;
  }
}

}  // namespace xtrain
