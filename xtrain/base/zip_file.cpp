#include "xtrain/base/zip_file.h"

#include <sys/stat.h>
#include <zip.h>

#include <algorithm>
#include <tuple>
#include <utility>
#include <vector>

#include "xtrain/base/error.h"

namespace xtrain {
namespace {

constexpr int64_t kMostZipEntries = 4096;
// A zip file may unpack to this allowance plus this multiple of its own size.
constexpr uint64_t kUnpackedAllowance = uint64_t{16} << 20;
constexpr uint64_t kMostExpansion = 10;
constexpr uint64_t kMostExpansionOfXml = 200;
constexpr size_t kZipBlockBytes = size_t{1} << 18;
constexpr uint16_t kFirstDosDate = (1 << 5) | 1;  // 1 January 1980.
constexpr int kUnixModeShift = 16;

std::string zip_error_text(int code) {
  zip_error_t error;
  zip_error_init_with_code(&error, code);
  std::string text = zip_error_strerror(&error);
  zip_error_fini(&error);
  return text;
}

bool is_plain_entry(zip_t* archive, uint64_t index) {
  uint8_t system = 0;
  uint32_t attributes = 0;
  if (zip_file_get_external_attributes(archive, index, 0, &system, &attributes) != 0) return false;
  const uint32_t type = (attributes >> kUnixModeShift) & S_IFMT;
  return system != ZIP_OPSYS_UNIX || type == 0 || type == S_IFREG;
}

bool add_to_zip(zip_t* archive, const ZipMember& member) {
  zip_source_t* source = zip_source_buffer(archive, member.bytes.data(), member.bytes.size(), 0);
  if (source == nullptr) return false;
  const int64_t index = zip_file_add(archive, member.name.c_str(), source, ZIP_FL_ENC_GUESS);
  if (index < 0) {
    zip_source_free(source);
    return false;
  }
  constexpr uint32_t kAttributes = uint32_t{S_IFREG | 0644} << kUnixModeShift;
  return zip_set_file_compression(archive, index, ZIP_CM_STORE, 0) == 0 &&
         zip_file_set_dostime(archive, index, 0, kFirstDosDate, 0) == 0 &&
         zip_file_set_external_attributes(archive, index, 0, ZIP_OPSYS_UNIX, kAttributes) == 0;
}

}  // namespace

bool is_flat_name(std::string_view name) {
  return !name.empty() && !name.starts_with('.') &&
         std::ranges::none_of(name, [](unsigned char byte) {
           return byte == '/' || byte == '\\' || byte < ' ' || byte == 0x7f;
         });
}

ZipReader::ZipReader(Path path, Kind kind)
    : path_(std::move(path)), archive_(nullptr, zip_discard) {
  const uint64_t expansion = kind == Kind::workbook ? kMostExpansionOfXml : kMostExpansion;
  const uint64_t limit = kUnpackedAllowance + expansion * File::open_for_reading(path_).size();
  int code = 0;
  archive_.reset(zip_open(path_.c_str(), ZIP_RDONLY, &code));
  if (!archive_) {
    throw InputError("{} is damaged or cut off: {}", path_.string(),
                     code == ZIP_ER_NOZIP ? "its list of files is missing" : zip_error_text(code));
  }
  const int64_t count = zip_get_num_entries(archive_.get(), 0);
  if (count > kMostZipEntries) {
    throw InputError("{} holds more files than the limit of {}", path_.string(), kMostZipEntries);
  }
  uint64_t total = 0;
  for (uint64_t index = 0; std::cmp_less(index, count); ++index) {
    zip_stat_t status;
    if (zip_stat_index(archive_.get(), index, ZIP_FL_ENC_RAW, &status) != 0) {
      throw InputError("{} is damaged: {}", path_.string(), zip_strerror(archive_.get()));
    }
    const std::string name = status.name;
    if (kind == Kind::pack && (!is_flat_name(name) || !is_plain_entry(archive_.get(), index))) {
      throw InputError("{} holds {:?}, but may hold only plain files, in no folder", path_.string(),
                       name);
    }
    if (!entries_.emplace(name, Entry{index, status.size}).second) {
      throw InputError("{} is damaged: it holds {} twice", path_.string(), name);
    }
    if (status.size > limit - total) {
      throw InputError("{} would unpack to more than {} MB, the limit for a file of its size",
                       path_.string(), limit >> 20);
    }
    total += status.size;
  }
}

std::vector<std::string> ZipReader::names() const {
  std::vector<std::string> all;
  for (const auto& [name, entry] : entries_) all.push_back(name);
  return all;
}

void ZipReader::read(const std::string& name,
                     const std::function<void(std::string_view)>& use) const {
  const auto damaged = [&](std::string_view cause) {
    return InputError("{} is damaged: {} cannot be read from it ({})", path_.string(), name, cause);
  };
  const Entry& entry = entries_.at(name);
  const std::unique_ptr<zip_file_t, int (*)(zip_file_t*)> file(
      zip_fopen_index(archive_.get(), entry.index, 0), zip_fclose);
  if (!file) throw damaged(zip_strerror(archive_.get()));
  std::vector<char> block(kZipBlockBytes);
  uint64_t left = entry.size;
  // The library checks the CRC when it reaches the end.
  while (const int64_t size = zip_fread(file.get(), block.data(), block.size())) {
    if (size < 0) throw damaged(zip_file_strerror(file.get()));
    if (std::cmp_greater(size, left)) throw damaged("it is longer than stated");
    left -= size;
    use({block.data(), static_cast<size_t>(size)});
  }
  if (left > 0) throw damaged("it is shorter than stated");
}

// The archive is made in memory, since the library seeks in it and `output` may be a pipe.
void write_zip(const File& output, std::span<const ZipMember> members) {
  const auto failure = [](std::string_view cause) {
    return Error("cannot make the zip file: {}", cause);
  };
  const std::unique_ptr<zip_source_t, void (*)(zip_source_t*)> buffer(
      zip_source_buffer_create(nullptr, 0, 0, nullptr), zip_source_free);
  std::unique_ptr<zip_t, void (*)(zip_t*)> archive(
      buffer ? zip_open_from_source(buffer.get(), ZIP_TRUNCATE, nullptr) : nullptr, zip_discard);
  if (!archive) throw failure(zip_error_text(ZIP_ER_MEMORY));
  zip_source_keep(buffer.get());  // The archive frees it too.
  for (const ZipMember& member : members) {
    if (!add_to_zip(archive.get(), member)) {
      throw failure(fmt::format("{}: {}", member.name, zip_strerror(archive.get())));
    }
  }
  if (zip_close(archive.get()) != 0) throw failure(zip_strerror(archive.get()));
  std::ignore = archive.release();

  const auto cause = [&] { return zip_error_strerror(zip_source_error(buffer.get())); };
  if (zip_source_open(buffer.get()) != 0) throw failure(cause());
  std::vector<char> block(kZipBlockBytes);
  while (const int64_t size = zip_source_read(buffer.get(), block.data(), block.size())) {
    if (size < 0) throw failure(cause());
    output.write({block.data(), static_cast<size_t>(size)});
  }
}

}  // namespace xtrain
