#include "xtrain/experiment/failure.h"

#include <c10/util/Exception.h>
#include "xtrain/base/error.h"
#include "xtrain/config/diagnostics.h"

namespace xtrain {

Failure current_failure() {
  const auto failed = [](int status, std::string_view cause) {
    return Failure{status, fmt::format("error: {}\n", cause)};
  };
  try {
    throw;
  } catch (const ConfigError& error) {
    return {error.exit_status(), fmt::format("{}\n", error.what())};
  } catch (const Error& error) {
    return failed(error.exit_status(), error.what());
  } catch (const Interrupted& interrupted) {
    return {interrupted.exit_status(), ""};
  } catch (const c10::Error& error) {
    return failed(1, error.what_without_backtrace());
  } catch (const std::bad_alloc&) {
    return failed(1, "out of memory");
  } catch (const std::exception& error) {
    return failed(1, error.what());
  }
}

}  // namespace xtrain
