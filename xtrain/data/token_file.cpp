#include "xtrain/data/token_file.h"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <deque>
#include <future>
#include <vector>

#include "xtrain/base/checksum.h"
#include "xtrain/base/signals.h"
#include "xtrain/base/status_bar.h"
#include "xtrain/base/threads.h"
#include "xtrain/data/batch.h"
#include "xtrain/text/line_reader.h"

namespace xtrain {
namespace {

constexpr std::array<char, 8> kTokenFileMagic{'x', 't', 'r', 'a', 'i', 'n', 'I', 'D'};
constexpr uint64_t kTokenFileVersion = 1;
constexpr size_t kBytesPerJob = size_t{1} << 16;

// It comes last, since the counts are known only then.
struct Footer {
  std::array<char, 8> magic;
  uint64_t version;
  uint64_t lines;
  uint64_t ids;
  uint64_t checksum;  // Of all before the footer.
};

struct Job {
  std::vector<Record> records;
  PackedIds ids;
};

constexpr size_t kBytesPerId = 3;
constexpr Token kFirstTextId = kEndToken + 1;

Tokens ids_of_text(std::string_view text) {
  Tokens ids((text.size() + kBytesPerId - 1) / kBytesPerId, kFirstTextId);
  for (size_t i = 0; i < text.size(); ++i) {
    ids[i / kBytesPerId] += static_cast<unsigned char>(text[i]) << (8 * (i % kBytesPerId));
  }
  ids.push_back(kEndToken);
  return ids;
}

std::vector<Job> read_jobs(const Reader& reader, LineSource& lines) {
  std::vector<Job> jobs;
  size_t bytes = kBytesPerJob;
  for (Record record; reader.read_record(lines, record);) {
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
  for (auto& [text, line] : job.records) {
    text = with_tag(source.tag, std::move(text));
    job.ids.add(source.as_text ? ids_of_text(text)
                               : encode_line(*source.reader, text, source.file, line));
  }
}

}  // namespace

std::string text_of_ids(TokenSpan ids) {
  std::string text;
  for (const Token id : ids.first(ids.size() - 1)) {
    for (Token bytes = id - kFirstTextId; bytes > 0; bytes >>= 8)
      text.push_back(static_cast<char>(bytes & 0xff));
  }
  return text;
}

Token TextSource::vocab_size() const {
  return as_text ? kFirstTextId + (1 << (8 * kBytesPerId)) : reader->vocab_size();
}

std::optional<TokenTable> TokenTable::parse(std::string_view bytes, Token vocab_size) {
  Footer footer{};
  if (bytes.size() < sizeof(footer)) return std::nullopt;
  const std::string_view body = bytes.substr(0, bytes.size() - sizeof(footer));
  std::memcpy(&footer, bytes.data() + body.size(), sizeof(footer));
  if (footer.magic != kTokenFileMagic || footer.version != kTokenFileVersion ||
      footer.ids > body.size() || footer.lines > body.size()) {
    return std::nullopt;
  }
  const size_t id_bytes = (footer.ids + (footer.ids % 2)) * sizeof(Token);
  if (id_bytes + ((footer.lines + 1) * sizeof(uint64_t)) != body.size() ||
      Checksum().add(body).value() != footer.checksum) {
    return std::nullopt;
  }
  const TokenSpan ids(reinterpret_cast<const Token*>(body.data()), footer.ids);
  const std::span offsets(reinterpret_cast<const uint64_t*>(body.data() + id_bytes),
                          footer.lines + 1);
  const bool sound = offsets.front() == 0 && offsets.back() == ids.size() &&
                     std::ranges::adjacent_find(offsets, std::greater_equal()) == offsets.end() &&
                     std::ranges::all_of(ids, [&](Token id) { return id >= 0 && id < vocab_size; });
  return sound ? std::optional(TokenTable(ids, offsets)) : std::nullopt;
}

std::string TextSource::key() const {
  const std::string recipe = fmt::format("{}\n{}{}\n{}\n", kTokenFileVersion, reader->fingerprint(),
                                         as_text ? " as text" : "", tag.value_or(""));
  return Checksum().add(recipe).add_content(open_input(file)).hex() + ".ids";
}

void write_token_file(const TextSource& source, const Path& path) {
  File input = open_input(source.file);
  const int descriptor = input.descriptor();
  StatusBar bar("Tokenising", "kB", static_cast<int64_t>(input.size() / 1000));
  LineSource lines(std::move(input));
  const auto read_more = [&] { return read_jobs(*source.reader, lines); };
  save_file(path, [&](const File& out) {
    Checksum checksum;
    const auto write = [&](std::string_view bytes) {
      checksum.add(bytes);
      out.write(bytes);
    };
    std::deque<std::vector<uint32_t>> lengths;  // By job, so that nothing is ever copied to grow.
    Footer footer{kTokenFileMagic, kTokenFileVersion};
    for (std::vector<Job> jobs = read_more(); !jobs.empty();) {
      stop_if_requested();
      bar.show(lseek(descriptor, 0, SEEK_CUR) / 1000, source.file.filename().string() + ", ");
      auto next_jobs = std::async(std::launch::async, read_more);
      run_on_threads(jobs.size(), [&](size_t i) { encode_job(source, jobs[i]); });
      for (const Job& job : jobs) {
        write(bytes_of(job.ids.ids));
        std::vector<uint32_t>& own = lengths.emplace_back(job.ids.size());
        for (size_t i = 0; i < own.size(); ++i) own[i] = job.ids[i].size();
        footer.lines += job.ids.size();
        footer.ids += job.ids.ids.size();
      }
      jobs = next_jobs.get();
    }
    write(bytes_of(Tokens(footer.ids % 2)));  // Aligns the offsets.
    std::vector<uint64_t> offsets{0};
    write(bytes_of(offsets));
    for (const std::vector<uint32_t>& own : lengths) {
      uint64_t offset = offsets.back();
      offsets.clear();
      for (const uint32_t length : own) offsets.push_back(offset += length);
      write(bytes_of(offsets));
    }
    footer.checksum = checksum.value();
    out.write(bytes_of(std::span(&footer, 1)));
  });
}

}  // namespace xtrain
