#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>
#include <vector>

namespace xtrain {

class ProcessGroup;
using Message = nlohmann::json;

// Work that can be cut into shares, one for each rank. Every rank builds such an object; that of
// rank 0 cuts the work up, and each does its share.
class SharedWork {
 public:
  virtual ~SharedWork() = default;

  virtual Message do_share(const Message& share) const = 0;

 protected:
  // The number of ranks; 1 in a single process.
  size_t share_count() const;
  // Gives each rank its share, and returns the results in order. With `send_weights`, the other
  // ranks first get the current weights.
  std::vector<Message> share_out(const std::vector<Message>& shares,
                                 bool send_weights = true) const;

 private:
  friend class ProcessGroup;

  ProcessGroup* process_group_ = nullptr;
  std::string name_;
};

}  // namespace xtrain
