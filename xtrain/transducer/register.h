#pragma once

namespace xtrain {

class Registry;

void register_transducer(Registry& registry);

}  // namespace xtrain
