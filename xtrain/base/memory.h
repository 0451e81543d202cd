#pragma once

#include <cstddef>
#include <string_view>

namespace xtrain {

// Bytes that can still be allocated without swapping, within the cgroup's and ulimit's caps.
size_t available_memory();

// Throws an InputError that names `what` if `bytes` is more than `available`. It ends in any
// `advice`, such as "set lora_rank".
void require_memory(double bytes, std::string_view what, size_t available = available_memory(),
                    std::string_view advice = "");

// Makes the allocator keep freed memory. Each training step then reuses the last one's pages,
// where faulting in fresh ones can halve the speed of a matrix product.
void keep_freed_memory();

}  // namespace xtrain
