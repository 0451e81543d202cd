#include "xtrain/ranks/messages.h"

#include <c10/util/Exception.h>

#include "xtrain/base/outside_failure.h"

namespace xtrain {

void send_message(Ranks& ranks, int to, const Message& message) {
  ranks.send(to, bytes_of(Message::to_cbor(message)));
}

Message receive_message(Ranks& ranks, int from) { return Message::from_cbor(ranks.receive(from)); }

Message failure_message() {
  const auto failure = [](const char* kind, const char* cause) {
    return Message{{"failure", kind}, {"cause", cause}};
  };
  try {
    throw;
  } catch (const Interrupted& interrupted) {
    return {{"failure", "signal"}, {"signal", interrupted.exit_status() - 128}};
  } catch (const OutsideFailure& error) {
    return failure("outside", error.what());
  } catch (const InputError& error) {
    return failure("input", error.what());
  } catch (const Error& error) {
    return failure("run", error.what());
  } catch (const c10::Error& error) {
    return failure("outside", error.what_without_backtrace());
  } catch (const std::exception& error) {
    return failure("outside", error.what());
  }
}

void rethrow_any_failure(const Message& reply, int rank) {
  if (!reply.contains("failure")) return;
  const auto kind = reply["failure"].get<std::string>();
  if (kind == "signal") throw Interrupted(reply["signal"].get<int>());
  const std::string cause = fmt::format("on rank {}: {}", rank, reply["cause"].get<std::string>());
  if (kind == "input") throw InputError("{}", cause);
  if (kind == "run") throw Error("{}", cause);
  throw OutsideFailure("{}", cause);
}

}  // namespace xtrain
