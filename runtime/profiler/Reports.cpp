#include "runtime/profiler/Reports.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <ctime>
#include <map>
#include <numeric>

#include "runtime/options/Options.h"
#include "runtime/profiler/Names.h"
#include "vm/objects/Method.h"
#include "vm/support/Clock.h"
#include "vm/support/Print.h"

namespace thresher::profiler {
namespace {

constexpr std::array<std::string_view, activityCount> activityWords{"zero",   "quick",     "optimised",
                                                                    "native", "compilers", "collector"};

std::string_view wordFor(Activity activity) { return activityWords[static_cast<size_t>(activity)]; }

// Never closed: threads run on while the process exits.
class ReportFile {
 public:
  explicit ReportFile(const std::string& path) : path_(withProcessId(path)) {
    file_ = std::fopen(path_.c_str(), "we");
    if (file_ != nullptr) return;
    complain();
    std::exit(1);
  }

  void write(const std::string& line) const { std::fputs(line.c_str(), file_); }
  void flush() const {
    if (std::fflush(file_) != 0 || std::ferror(file_) != 0) complain();
  }

 private:
  void complain() const { printTo(stderr, "Thresher: cannot write {}: {}\n", path_, std::strerror(errno)); }

  std::string path_;
  FILE* file_;
};

class TimesReport final : public Report {
 public:
  void add(const Sample& sample) override { counts_[static_cast<size_t>(sample.activity)]++; }

  void finish() override {
    const double seconds = static_cast<double>(std::clock()) / CLOCKS_PER_SEC;
    const double total = std::max(1.0, std::accumulate(counts_.begin(), counts_.end(), 0.0));
    const auto printRow = [&](std::string_view title, auto... activities) {
      const double share = (counts_[static_cast<size_t>(activities)] + ...) / total;
      printTo(stderr, "  {:14}{:8.2f} s {:5.1f}%\n", title, share * seconds, 100 * share);
    };
    printTo(stderr, "Processor time: {:.2f} s\n", seconds);
    printRow("Zero", Activity::Zero);
    printRow("Compiled code", Activity::QuickCode, Activity::OptimizedCode);
    printRow("Native code", Activity::Native);
    printRow("Compilers", Activity::Compilers);
    printRow("Collector", Activity::Collector);
  }

 private:
  std::array<uint32_t, activityCount> counts_{};
};

class StacksReport final : public Report {
 public:
  explicit StacksReport(const std::string& path) : file_(path) {}

  void add(const Sample& sample) override {
    std::vector<std::string> frames = sample.methods;
    if (sample.isCut) frames.insert(frames.begin(), "[deeper]");
    if (sample.isInRuntime) {
      frames.emplace_back("[runtime]");
    } else if (frames.empty() || sample.activity == Activity::Collector) {
      frames.push_back(fmt::format("[{}]", wordFor(sample.activity)));
    }
    counts_[fmt::to_string(fmt::join(frames, ";"))]++;
  }

  void finish() override {
    for (const auto& [stack, count] : counts_) file_.write(fmt::format("{} {}\n", stack, count));
    file_.flush();
  }

 private:
  ReportFile file_;
  std::map<std::string, uint64_t> counts_;
};

class LogReport final : public Report, public CodeObserver {
 public:
  explicit LogReport(const std::string& path) : file_(path) { codeObservers.push_back(this); }

  void add(const Sample& sample) override {
    const bool isMethods = !sample.methods.empty() && sample.activity != Activity::Collector;
    write(sample.nanoTime, "sample", wordFor(sample.activity), isMethods ? sample.methods.back() : "-");
  }
  void finish() override { file_.flush(); }

  void placed(const PlacedCode& code) override {
    write(monotonicNanos(), "code", wordFor(code.isOptimized ? Activity::OptimizedCode : Activity::QuickCode),
          printable(code.method.qualifiedName()));
  }
  void deoptimized(Method& method) override {
    write(monotonicNanos(), "deoptimisation", wordFor(Activity::Zero), printable(method.qualifiedName()));
  }

 private:
  void write(int64_t nanoTime, std::string_view event, std::string_view activity, std::string_view method) const {
    file_.write(fmt::format("{} {} {} {}\n", (nanoTime - start_) / 1000, event, activity, method));
  }

  ReportFile file_;
  int64_t start_ = monotonicNanos();
};

}  // namespace

Report* newTimesReport() { return new TimesReport; }
Report* newStacksReport(const std::string& path) { return new StacksReport(path); }
Report* newLogReport(const std::string& path) { return new LogReport(path); }

}  // namespace thresher::profiler
