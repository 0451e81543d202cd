#include "xtrain/preproc/join_files.h"

#include "xtrain/base/log.h"
#include "xtrain/base/strings.h"
#include "xtrain/text/line_reader.h"
#include "xtrain/text/line_writer.h"

namespace xtrain {

void JoinFiles::run(bool overwrite) const {
  const Path& result = args_.out_file.path;
  if (!overwrite && exists(result)) return;
  std::vector<Path> files = files_in(args_.folder.path);
  std::erase_if(files, [&](const Path& file) {
    const std::string name = file.filename();
    const bool fits = name.ends_with(args_.ending) || name.ends_with(args_.ending + ".gz");
    return !fits || name.starts_with('.') || is_directory(file) ||
           normal_form(file) == normal_form(result);
  });
  if (files.empty())
    throw InputError("there is no file {}", (args_.folder.path / ("*" + args_.ending)).string());
  log::info("Joining {} of {}", count_of(files.size(), "file"), args_.folder.path.string());
  save_lines(result, [&](const LineSink& write) {
    for (const Path& file : files) {
      if (args_.blank_line_between && file != files[0]) write("");
      LineReader reader(file);
      for (std::string line; reader.next(line);) write(line);
    }
  });
}

}  // namespace xtrain
