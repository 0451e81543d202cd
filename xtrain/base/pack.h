#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "xtrain/base/zip_file.h"

// A pack is a model in one zip file. It stands in for a model file and its .data folder:
// File::open_for_reading() gives the pack's own files for the paths `<pack>.data/<name>`. So code
// that reads a model reads a pack, and no folder is unpacked that would have to be removed.
namespace xtrain {

constexpr std::string_view kPackedConfig = "config.yaml";
constexpr std::string_view kPackedCard = "README.md";

// Whether a model is given as a pack, which is to say that it is a zip file. It may be damaged.
bool is_pack(const Path& model_file);
// Whether a file begins as write_pack() begins it. This tells packs from other zip files.
bool begins_as_pack(const Path& path);

// The pack in whose .data folder a path lies, if it does.
std::optional<Path> pack_around(const Path& path);
// Like exists(), but it also finds the files of a pack.
bool is_present(const Path& path);
// The size of a regular file, or of a file of a pack. Nothing for anything else.
std::optional<uint64_t> stored_size(const Path& path);
// An unnamed copy of a file for which pack_around() gives `pack`.
File open_packed(const Path& pack, const Path& path);

// The text of the model file that a pack stands in for.
std::string read_packed_config(const Path& pack);

struct PackManifest {
  std::string name;
  std::string xtrain_version;
  std::string note;
};

PackManifest read_pack_manifest(const Path& pack);
// Writes the manifest, and then `members`.
void write_pack(const File& output, const PackManifest& manifest,
                std::span<const ZipMember> members);

}  // namespace xtrain
