#include "xtrain/data/token_file.h"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <deque>
#include <future>
#include <vector>

#include <functional>
#include "xtrain/base/checksum.h"
#include "xtrain/base/signals.h"
#include "xtrain/base/status_bar.h"
#include "xtrain/base/threads.h"
#include "xtrain/text/line_reader.h"

namespace xtrain {
namespace {

constexpr std::array<char, 8> kTokenFileMagic{'x', 't', 'r', 'a', 'i', 'n', 'I', 'D'};
constexpr uint64_t kIdsVersion = 1;
constexpr uint64_t kRecordsVersion = 2;
constexpr size_t kBytesPerJob = size_t{1} << 16;

// The footer comes last, since the counts are known only then.
struct Footer {
  std::array<char, 8> magic;
  uint64_t version;
  uint64_t lines;
  uint64_t elements;  // Ids, or bytes of records.
  uint64_t checksum;  // Covers everything before the footer.
};

// What both kinds of file hold: the entries end to end, and where each begins.
struct Entries {
  std::string_view bytes;
  std::span<const uint64_t> offsets;  // In elements.
};

size_t padding_after(size_t bytes) { return -bytes % sizeof(uint64_t); }

std::optional<Entries> parse_entries(std::string_view bytes, uint64_t version, size_t element_size,
                                     uint64_t shortest) {
  Footer footer{};
  if (bytes.size() < sizeof(footer)) return std::nullopt;
  const std::string_view body = bytes.substr(0, bytes.size() - sizeof(footer));
  std::memcpy(&footer, bytes.data() + body.size(), sizeof(footer));
  if (footer.magic != kTokenFileMagic || footer.version != version ||
      footer.elements > body.size() || footer.lines > body.size()) {
    return std::nullopt;
  }
  const size_t size = footer.elements * element_size;
  const size_t padded = size + padding_after(size);
  if (padded + ((footer.lines + 1) * sizeof(uint64_t)) != body.size() ||
      Checksum().add(body).value() != footer.checksum) {
    return std::nullopt;
  }
  const std::span offsets(reinterpret_cast<const uint64_t*>(body.data() + padded),
                          footer.lines + 1);
  const auto is_too_short = [&](uint64_t begin, uint64_t end) {
    return end < begin || end - begin < shortest;
  };
  if (offsets.front() != 0 || offsets.back() != footer.elements ||
      std::ranges::adjacent_find(offsets, is_too_short) != offsets.end()) {
    return std::nullopt;
  }
  return Entries{body.substr(0, size), offsets};
}

// The records that one thread encodes at a time, and their entries.
struct Job {
  std::vector<Record> records;
  std::string entries;
  std::vector<uint32_t> lengths;  // In elements.
};

using NextRecord = std::function<bool(Record&)>;

std::vector<Job> read_jobs(const NextRecord& next) {
  std::vector<Job> jobs;
  size_t bytes = kBytesPerJob;
  for (Record record; next(record);) {
    if (bytes >= kBytesPerJob) {
      jobs.emplace_back();
      bytes = 0;
    }
    bytes += record.text.size() + 1;
    jobs.back().records.push_back(record);
    if (bytes >= kBytesPerJob && std::ssize(jobs) >= 16 * thread_count()) break;
  }
  return jobs;
}

void encode_job(const TextSource& source, Job& job) {
  const Reader& reader = *source.reader;
  for (const Record& record : job.records) {
    if (source.content == TextSource::Content::ids) {
      const Tokens ids = encode_line(reader, record.text, source.file, record.line);
      job.entries.append(bytes_of(ids));
      job.lengths.push_back(ids.size());
      continue;
    }
    const auto count = [&] { return reader.count_tokens(record.text); };
    const uint32_t tokens = reader.parts().has_ids ? 0 : at_record(source.file, record.line, count);
    job.entries.append(bytes_of(std::span(&tokens, 1))).append(record.text);
    job.lengths.push_back(sizeof(tokens) + record.text.size());
  }
}

// `between` is called before each block of jobs.
void write_entries(const TextSource& source, const Path& path, const NextRecord& next,
                   const std::function<void()>& between) {
  save_file(path, [&](const File& out) {
    Checksum checksum;
    size_t written = 0;
    const auto write = [&](std::string_view bytes) {
      checksum.add(bytes);
      out.write(bytes);
      written += bytes.size();
    };
    std::deque<std::vector<uint32_t>> lengths;  // By job, so that nothing is ever copied to grow.
    for (std::vector<Job> jobs = read_jobs(next); !jobs.empty();) {
      stop_if_requested();
      between();
      auto next_jobs = std::async(std::launch::async, [&] { return read_jobs(next); });
      run_on_threads(jobs.size(), [&](size_t i) { encode_job(source, jobs[i]); });
      for (const Job& job : jobs) {
        write(job.entries);
        lengths.push_back(job.lengths);
      }
      jobs = next_jobs.get();
    }
    write(std::string(padding_after(written), 0));

    Footer footer{kTokenFileMagic,
                  source.content == TextSource::Content::ids ? kIdsVersion : kRecordsVersion};
    std::vector<uint64_t> offsets{0};
    write(bytes_of(offsets));
    for (const std::vector<uint32_t>& own : lengths) {
      offsets.clear();
      for (const uint32_t length : own) offsets.push_back(footer.elements += length);
      footer.lines += own.size();
      write(bytes_of(offsets));
    }
    footer.checksum = checksum.value();
    out.write(bytes_of(std::span(&footer, 1)));
  });
}

}  // namespace

std::optional<TokenTable> TokenTable::parse(std::string_view bytes, Token vocab_size) {
  const std::optional<Entries> entries = parse_entries(bytes, kIdsVersion, sizeof(Token), 1);
  if (!entries) return std::nullopt;
  const TokenSpan ids(reinterpret_cast<const Token*>(entries->bytes.data()),
                      entries->offsets.back());
  const bool sound = std::ranges::all_of(ids, [&](Token id) { return id >= 0 && id < vocab_size; });
  return sound ? std::optional(TokenTable(ids, entries->offsets)) : std::nullopt;
}

std::optional<RecordTable> RecordTable::parse(std::string_view bytes) {
  const std::optional<Entries> entries = parse_entries(bytes, kRecordsVersion, 1, sizeof(uint32_t));
  return entries ? std::optional(RecordTable(entries->bytes, entries->offsets)) : std::nullopt;
}

uint32_t RecordTable::length(size_t record) const {
  uint32_t tokens = 0;
  std::memcpy(&tokens, &entries_[offsets_[record]], sizeof(tokens));
  return tokens;
}

std::string_view RecordTable::operator[](size_t record) const {
  const size_t begin = offsets_[record] + sizeof(uint32_t);
  return entries_.substr(begin, offsets_[record + 1] - begin);
}

// Saved runs find their files by these keys, so the formula must not change between versions.
std::string TextSource::key() const {
  const std::string recipe =
      fmt::format("1\n{}{}\n{}\n", reader->fingerprint(),
                  content == Content::records ? " as text" : "", tag.value_or(""));
  return Checksum().add(recipe).add_content(open_text(file)).hex() + ".ids";
}

void write_token_file(const TextSource& source, const Path& path) {
  File input = open_text(source.file);
  const int descriptor = input.descriptor();
  StatusBar bar("Tokenising", "kB", static_cast<int64_t>(input.size() / 1000));
  LineSource lines(std::move(input));
  const auto next = [&](Record& record) {
    if (!source.reader->format().read(lines, record)) return false;
    record.text = with_tag(source.tag, std::move(record.text));
    return true;
  };
  write_entries(source, path, next, [&] {
    bar.show(lseek(descriptor, 0, SEEK_CUR) / 1000, source.file.filename().string() + ", ");
  });
}

// In version 1, each id was 2 plus three bytes, little-endian, and each record ended in </s>.
void migrate_record_file(const TextSource& source, const Path& path) {
  constexpr Token kFirstId = kEndToken + 1;
  const MappedFile file(path);
  const std::optional<TokenTable> table = TokenTable::parse(file.bytes(), kFirstId + (1 << 24));
  if (!table) return;
  size_t count = 0;
  const auto next = [&](Record& record) {
    if (count == table->size()) return false;
    record.text.clear();
    for (const Token id : (*table)[count++]) {
      for (Token bytes = id - kFirstId; bytes > 0; bytes >>= 8)
        record.text.push_back(static_cast<char>(bytes & 0xff));
    }
    return true;
  };
  write_entries(source, path, next, [] {});
}

}  // namespace xtrain
