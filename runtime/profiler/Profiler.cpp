#include "runtime/profiler/Profiler.h"

#include "runtime/options/Options.h"
#include "runtime/profiler/Gdb.h"
#include "runtime/profiler/PerfMap.h"
#include "runtime/profiler/Reports.h"
#include "runtime/profiler/Sampler.h"

namespace thresher {

void startProfilers() {
  using namespace profiler;
  if (settings.perfMap) writePerfMap();
  if (settings.describeToGdb) describeCodeToGdb();

  std::vector<Report*> reports;
  if (settings.printTimes) reports.push_back(newTimesReport());
  if (!options.sampleStacks.empty()) reports.push_back(newStacksReport(options.sampleStacks));
  if (!options.sampleLog.empty()) reports.push_back(newLogReport(options.sampleLog));
  if (!reports.empty()) startSampling(reports);
}

}  // namespace thresher
