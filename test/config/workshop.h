#pragma once

#include "test/support/building.h"
#include "test/support/scratch.h"

// Small components that use every feature of the config language.
namespace xtrain::test {

struct Part : Component {
  static constexpr std::string_view kind = "part";
};

enum class Finish : uint8_t { matt, gloss };
constexpr auto names_of(Finish /*unused*/) { return std::array{"matt", "gloss"}; }

struct Gear final : Part {
  struct Args {
    int teeth = 8;
    double slip = 0.5;
    bool oiled = false;
    Finish finish = Finish::matt;
    std::optional<std::string> label{};
  };
  static constexpr auto spec = component<Part>(
      "Gear", "Turns.", arg("teeth", &Args::teeth, "How many.").or_global("teeth").at_least(1),
      arg("slip", &Args::slip, "How much.").above(0).at_most(1),
      arg("oiled", &Args::oiled, "Whether it is.").may_change(),
      arg("finish", &Args::finish, "How it looks."), arg("label", &Args::label, "What it says."));
  explicit Gear(Args given) : args(std::move(given)) {}
  Args args;
};

struct Pair final : Part {
  struct Args {
    Child<Part> left{"!Gear {}"};
    Child<Part> right{"!Gear {slip: 1}"};
  };
  static constexpr auto spec = component<Part>(
      "Pair", "Two parts that mesh.", arg("left", &Args::left, "One."),
      arg("right", &Args::right, "The other."), shared_width("left.teeth", "right.teeth"));
  Pair(const Args& args, Context& context)
      : left(context.build(args.left)), right(context.build(args.right)) {}
  std::shared_ptr<Part> left;
  std::shared_ptr<Part> right;
};

struct Globals final : Component {
  static constexpr std::string_view kind = "set of globals";
  struct Args {
    int teeth = 12;
    std::map<std::string, std::string> placeholders{};
  };
  static constexpr auto spec =
      component<Globals>("Globals", "Defaults.", arg("teeth", &Args::teeth, "For gears."),
                         arg("placeholders", &Args::placeholders, "For texts."));
  explicit Globals(const Args& /*args*/) {}
};

struct Machine final : Component {
  static constexpr std::string_view kind = "machine";
  struct Args {
    Child<Globals> exp_global{"!Globals {}"};
    std::vector<Child<Part>> parts{};
  };
  static constexpr auto spec =
      component<Machine>("Machine", "Has parts.", arg("exp_global", &Args::exp_global, "Defaults."),
                         arg("parts", &Args::parts, "The parts.").required());
  Machine(const Args& args, Context& context) : parts(context.build(args.parts)) {}

  const Gear::Args& gear(size_t i) const { return dynamic_cast<Gear&>(*parts.at(i)).args; }
  std::vector<std::shared_ptr<Part>> parts;
};

inline const Registry& workshop() {
  static const Registry kRegistry = registry_of({[](Registry& registry) {
    registry.add<Gear>();
    registry.add<Pair>();
    registry.add<Globals>();
    registry.add<Machine>();
    registry.add_short_name("big", "!Gear {teeth: 99}");
  }});
  return kRegistry;
}

// `body` begins on line 2 of m.yaml.
inline Node resolved(const std::string& body, Diagnostics& diagnostics,
                     const Overrides& overrides = {}) {
  Node root = parse_yaml({"m.yaml", "!Machine\n" + body}, diagnostics);
  resolve(root, workshop(), overrides, diagnostics);
  return root;
}

inline Machine machine(const std::string& body, const Overrides& overrides = {}) {
  Diagnostics diagnostics;
  const Node root = resolved(body, diagnostics, overrides);
  const Child<Machine> child(Loader(root, workshop(), diagnostics).load("", Machine::kind));
  diagnostics.settle();
  return *Context().build(child);
}

inline std::string complaint(const std::string& body, const Overrides& overrides = {}) {
  return error_of<ConfigError>([&] { machine(body, overrides); });
}

}  // namespace xtrain::test
