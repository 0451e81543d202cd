#include "xtrain/base/pack.h"

#include <fcntl.h>
#include <unistd.h>

#include <nlohmann/json.hpp>
#include <set>
#include <vector>

#include "xtrain/base/error.h"
#include "xtrain/base/unnamed_file.h"

namespace xtrain {
namespace {

constexpr int kPackVersion = 1;
constexpr std::string_view kManifestName = "xtrain-pack.json";
constexpr uint64_t kLargestManifest = uint64_t{1} << 20;
constexpr std::string_view kZipSignature = "PK\x03\x04";
constexpr size_t kFirstNameOffset = 30;  // The length of the header of a zip file's first entry.

// Up to `count` bytes. Nothing is taken from a pipe, which could not be read again.
std::string first_bytes_of(const Path& path, size_t count) {
  if (std::error_code missing; !is_regular_file(path, missing)) return "";
  const File file(open(path.c_str(), O_RDONLY | O_CLOEXEC), path);
  std::string bytes(count, '\0');
  bytes.resize(std::max<ssize_t>(0, pread(file.descriptor(), bytes.data(), count, 0)));
  return bytes;
}

// A pack whose manifest has been checked. Only the files that the manifest lists count.
struct OpenPack {
  explicit OpenPack(const Path& path) : zip(path) {
    const std::string name(kManifestName);
    if (!zip.holds(name) || zip.size_of(name) > kLargestManifest) {
      throw InputError("{} is a zip file, but no xtrain pack: it has no valid {}", path.string(),
                       name);
    }
    std::string text;
    zip.read(name, [&](std::string_view block) { text += block; });
    try {
      const auto object = nlohmann::json::parse(text);
      if (const int64_t version = object.at("format_version"); version > kPackVersion) {
        throw InputError(
            "{} is a pack of format version {}, but this xtrain reads up to {}; use a newer xtrain",
            path.string(), version, kPackVersion);
      }
      manifest = {object.at("name"), object.at("xtrain_version"), object.at("note")};
      for (const auto& file : object.at("files")) files.insert(file.get<std::string>());
    } catch (const nlohmann::json::exception&) {
      throw InputError("{} is damaged: its {} cannot be read", path.string(), name);
    }
    for (const std::string& file : files) {
      if (!zip.holds(file)) throw InputError("{} is damaged: it lacks {:?}", path.string(), file);
    }
  }

  ZipReader zip;
  PackManifest manifest;
  std::set<std::string> files;
};

}  // namespace

bool is_pack(const Path& model_file) {
  return first_bytes_of(model_file, kZipSignature.size()) == kZipSignature;
}

bool begins_as_pack(const Path& path) {
  const std::string start = first_bytes_of(path, kFirstNameOffset + kManifestName.size());
  return start.starts_with(kZipSignature) && start.ends_with(kManifestName);
}

std::optional<Path> pack_around(const Path& path) {
  Path folder = path.parent_path();
  if (folder.extension() != ".data" || !is_pack(folder.replace_extension())) return std::nullopt;
  return folder;
}

bool is_present(const Path& path) {
  return pack_around(path) ? stored_size(path).has_value() : exists(path);
}

std::optional<uint64_t> stored_size(const Path& path) {
  if (const std::optional<Path> around = pack_around(path)) {
    const OpenPack pack(*around);
    if (!pack.files.contains(path.filename())) return std::nullopt;
    return pack.zip.size_of(path.filename());
  }
  if (std::error_code missing; !is_regular_file(path, missing)) return std::nullopt;
  return file_size(path);
}

File open_packed(const Path& pack, const Path& path) {
  const OpenPack source(pack);
  const std::string name = path.filename();
  if (!source.files.contains(name)) {
    throw InputError("{} is damaged: it lacks {:?}", pack.string(), name);
  }
  const File copy = unnamed_file(fmt::format("a temporary copy of {} of {}", name, pack.string()));
  source.zip.read(name, [&](std::string_view block) { copy.write(block); });
  File file(fcntl(copy.descriptor(), F_DUPFD_CLOEXEC, 0), path);
  if (lseek(file.descriptor(), 0, SEEK_SET) != 0) {
    throw Error("cannot read {}: {}", copy.name().string(), system_error_text());
  }
  return file;
}

std::string read_packed_config(const Path& pack) {
  return read_file(with_suffix(pack, ".data") / kPackedConfig);
}

PackManifest read_pack_manifest(const Path& pack) { return OpenPack(pack).manifest; }

void write_pack(const File& output, const PackManifest& manifest,
                std::span<const ZipMember> members) {
  std::vector<std::string> names;
  for (const ZipMember& member : members) {
    if (!is_flat_name(member.name)) throw InputError("a pack cannot hold {:?}", member.name);
    names.push_back(member.name);
  }
  const nlohmann::ordered_json object{{"format_version", kPackVersion},
                                      {"name", manifest.name},
                                      {"xtrain_version", manifest.xtrain_version},
                                      {"note", manifest.note},
                                      {"files", names}};
  const std::string text =
      object.dump(2, ' ', false, nlohmann::json::error_handler_t::replace) + "\n";
  std::vector<ZipMember> all{{std::string(kManifestName), text}};
  all.insert(all.end(), members.begin(), members.end());
  write_zip(output, all);
}

}  // namespace xtrain
