#pragma once

namespace xtrain {

class Registry;

void register_data(Registry& registry);

}  // namespace xtrain
