// HTTP: routes, checks, limits and stopping. The protocols see only a Call.
#include <atomic>
#include <csignal>
#include <cstdio>

#include "apps/xtrain/server/access.h"
#include "apps/xtrain/server/listener.h"
#include "apps/xtrain/server/page_files.h"
#include "apps/xtrain/server/refusal.h"
#include "apps/xtrain/server/service.h"
#include "xtrain/base/stopwatch.h"
#include "xtrain/base/strings.h"
#include "xtrain/text/unicode.h"

namespace xtrain::server {
namespace {

using httplib::Request;
using httplib::Response;
using Handled = httplib::Server::HandlerResponse;

// A connection has a thread for as long as it is open. These are the threads beyond those that the
// queues can hold, so that a full queue can still be reported.
constexpr size_t kSpareThreads = 256;
constexpr double kSecondsToFinish = 10;

std::atomic<bool> stop_wanted = false;

void note_stop(int signal) {
  if (stop_wanted.exchange(true)) _exit(128 + signal);
}

// Unlike fmt::print, it does not throw if whatever read the log has gone.
void tell(const std::string& line) { std::fputs((line + "\n").c_str(), stderr); }

// UDPipe gives its errors as plain text, and the others as JSON.
void refuse(const Request& request, Response& response, int status, const std::string& message) {
  response.status = status;
  if (status == 503) response.set_header("Retry-After", "1");
  if (request.path == "/process" || request.path == "/models") {
    response.set_content(replace_invalid_utf8(message, "?") + "\n", "text/plain; charset=utf-8");
  } else {
    response.set_content(as_text({{"error", message}}), "application/json");
  }
}

nlohmann::json fields_of(const Request& request) {
  nlohmann::json fields = nlohmann::json::object();
  // `curl -d` calls any body a form.
  const bool is_json = request.get_header_value("Content-Type").find("json") != std::string::npos ||
                       trim(request.body).starts_with('{');
  if (is_json && !request.body.empty()) {
    fields = nlohmann::json::parse(request.body, nullptr, /*allow_exceptions=*/false);
    if (!fields.is_object()) throw InputError("the body is not a JSON object in UTF-8");
  }
  const auto add = [&](const std::string& name, std::string_view value) {
    if (find_invalid_utf8(value) != std::string::npos)
      throw InputError("the request is not valid UTF-8");
    if (value.starts_with("\ufeff")) value.remove_prefix(std::string_view("\ufeff").size());
    fields.emplace(name, value);
  };
  httplib::Params in_url;
  httplib::detail::parse_query_text(
      request.target.substr(std::min(request.target.find('?'), request.target.size() - 1) + 1),
      in_url);
  for (const auto& [name, value] : is_json ? in_url : request.params) add(name, value);
  for (const auto& [name, field] : request.form.fields) add(name, field.content);
  for (const auto& [name, file] : request.form.files) add(name, file.content);
  return fields;
}

class HttpServer {
 public:
  HttpServer(std::vector<ModelToServe> models, const Settings& settings)
      : settings_(settings),
        http_(kSpareThreads + (settings.max_queue * models.size()),
              std::max<double>(settings.timeout, Listener::kIdleSeconds)) {
    for (ModelToServe& model : models) models_.emplace_back(std::move(model), settings.max_queue);
    configure();
    add_page();
    http_.Get("/health", [](const Request&, Response& response) {
      response.set_content(R"({"status":"ok"})", "application/json");
    });
    http_.Get("/predict", handler_of(list_models));
    http_.Post("/predict", handler_of(predict_any));
    http_.Post("/translate", handler_of(translate));
    // LibreTranslate's clients ask for this list before they have a key.
    const auto languages = handler_of(list_languages, /*needs_key=*/false);
    http_.Get("/languages", languages).Post("/languages", languages);
    http_.Get("/models", handler_of(list_udpipe_models))
        .Post("/models", handler_of(list_udpipe_models));
    http_.Get("/process", handler_of(process)).Post("/process", handler_of(process));
  }

  void run() {
    const int port = settings_.port == 0 ? http_.bind_to_any_port(settings_.host)
                     : http_.bind_to_port(settings_.host, settings_.port) ? settings_.port
                                                                          : -1;
    if (port < 0)
      throw InputError("cannot listen on {} port {}; is it in use? Try another --port",
                       settings_.host, settings_.port);
    std::signal(SIGTERM, note_stop);
    std::signal(SIGINT, note_stop);
    const bool is_ipv6 = settings_.host.find(':') != std::string::npos;
    fmt::print(stderr, "Serving {} at http://{}:{}/\n", count_of(models_.size(), "model"),
               is_ipv6 ? "[" + settings_.host + "]" : settings_.host, port);
    const std::jthread watcher([this](const std::stop_token& over) { stop_on_signal(over); });
    if (!http_.listen_after_bind()) throw Error("the server can no longer accept connections");
  }

 private:
  using Endpoint = std::string (*)(Models&, const Call&);

  void configure() {
    // The library's default would let a second server share the port, and take half the requests.
    http_.set_socket_options(
        [](socket_t socket) { httplib::set_socket_opt(socket, SOL_SOCKET, SO_REUSEADDR, 1); });
    http_.set_tcp_nodelay(true);
    http_.set_payload_max_length(settings_.max_request_bytes);
    http_.set_default_headers(
        {{"X-Content-Type-Options", "nosniff"},
         {"Cache-Control", "no-store"},
         {"Content-Security-Policy",
          "default-src 'self'; img-src 'self' data:; frame-ancestors 'none'"}});
    http_.set_pre_routing_handler(
        [this](const Request& request, Response& response) { return screen(request, response); });
    // A client that asks first is refused before it sends the body.
    http_.set_expect_100_continue_handler([this](const Request& request, Response& response) {
      Response trial;
      if (screen(request, trial) == Handled::Unhandled) return 100;
      screen(request, response);
      return response.status;
    });
    http_.set_error_handler([this](const Request& request, Response& response) {
      const int status = Listener::was_too_slow() ? 408 : response.status;
      if (response.body.empty()) refuse(request, response, status, explain(status));
    });
  }

  std::string explain(int status) const {
    if (status == 413)
      return fmt::format("the request is over the limit of {} bytes (--max-request-bytes)",
                         settings_.max_request_bytes);
    if (status == 408) return "the request took too long to arrive";
    if (status == 414) return "the URL is too long; send the text with POST";
    if (status == 404)
      return "there is no such path and method; try POST /predict, /translate or /process";
    return httplib::status_message(status);
  }

  // What can be decided from the headers alone.
  Handled screen(const Request& request, Response& response) const {
    const std::string host = request.get_header_value("Host");
    const std::string origin = request.get_header_value("Origin");
    if (!is_own_host(host, settings_)) {
      refuse(request, response, 403, "the server does not answer to this Host; see --allow-host");
      return Handled::Handled;
    }
    if (!origin.empty() && !is_allowed_origin(origin, host, settings_)) {
      refuse(request, response, 403,
             "pages of this Origin may not use the server; see --allow-origin");
      return Handled::Handled;
    }
    if (!origin.empty()) response.set_header("Access-Control-Allow-Origin", origin);
    if (request.get_header_value_u64("Content-Length") > settings_.max_request_bytes) {
      refuse(request, response, 413, explain(413));
      return Handled::Handled;
    }
    if (request.method != "OPTIONS") return Handled::Unhandled;
    response.status = 204;
    response.set_header("Access-Control-Allow-Methods", "GET, POST");
    response.set_header("Access-Control-Allow-Headers", "Authorization, Content-Type");
    return Handled::Handled;
  }

  void expect_key(const Request& request, const Call& call) const {
    if (!settings_.api_key) return;
    if (is_same_key(request.get_header_value("Authorization"), "Bearer " + *settings_.api_key) ||
        is_same_key(call.text("api_key").value_or(""), *settings_.api_key)) {
      return;
    }
    throw Refusal(403, "the API key is missing or wrong; give it as api_key, or as a bearer token");
  }

  httplib::Server::Handler handler_of(Endpoint endpoint, bool needs_key = true) {
    return [=, this](const Request& request, Response& response) {
      const auto check = [&, since_start = Stopwatch()] {
        if (since_start.seconds() > settings_.timeout)
          throw Refusal(504, "no answer within {} s (--timeout); send less at a time",
                        settings_.timeout);
        if (request.is_connection_closed())
          throw Refusal(408, "the client has closed the connection");
      };
      try {
        const Call call{fields_of(request), check};
        if (needs_key) expect_key(request, call);
        response.set_content(endpoint(models_, call), "application/json");
      } catch (const Refusal& refusal) {
        refuse(request, response, refusal.status(), refusal.what());
      } catch (const InputError& error) {
        refuse(request, response, 400, error.what());
      } catch (const std::exception& error) {
        // The message may quote the text, so only its sender gets it.
        tell(fmt::format("error: a request to {} failed", request.matched_route));
        refuse(request, response, 500, std::string(split(error.what(), '\n')[0]));
      }
    };
  }

  void add_page() {
    for (const TemplateFile& file : page_files()) {
      const std::string name(file.name);
      const std::string type = name.ends_with(".js")    ? "text/javascript"
                               : name.ends_with(".css") ? "text/css"
                                                        : "text/html";
      http_.Get(name == "index.html" ? "/" : "/" + name, [file, type](const Request&,
                                                                      Response& response) {
        response.set_content(file.text.data(), file.text.size(), type + "; charset=utf-8");
      });
    }
  }

  // A client that reads its answer slowly must not keep the process alive.
  void stop_on_signal(const std::stop_token& over) {
    const auto wait_for = [&](const auto& condition) {
      while (!over.stop_requested() && !condition())
        std::this_thread::sleep_for(std::chrono::milliseconds(20));
      return !over.stop_requested();
    };
    if (!wait_for([&] { return stop_wanted && http_.is_running(); })) return;
    http_.stop();
    tell("Finishing the requests that were accepted");
    const Stopwatch since_stop;
    // A request has the timeout once to arrive, and once more to be answered.
    const double longest = (2 * settings_.timeout) + kSecondsToFinish;
    if (wait_for([&] { return since_stop.seconds() > longest; })) _exit(0);
  }

  const Settings& settings_;
  Models models_;
  Listener http_;
};

}  // namespace

void serve(std::vector<ModelToServe> models, const Settings& settings) {
  if (!is_loopback(settings.host) && !settings.api_key) {
    fmt::print(stderr, "warning: anyone who can reach {} may use the models; set --api-key\n",
               settings.host);
  }
  HttpServer(std::move(models), settings).run();
}

}  // namespace xtrain::server
