#include "shark/remote/Broker.h"

#include <string>
#include <utility>

namespace thresher::shark::remote {
namespace {

using Kind = SharedKey::Kind;

constexpr const char* group = "workers";

// Every script starts so, and is given the prefix and a name. Results and cached payloads are `kept`: for a week after
// their last use, and the least recently used go first when they pass the limit. A server that is out of memory
// refuses to store, and must still give what it has.
constexpr std::string_view prelude = R"(
  local call, prefix, name, week = redis.call, ARGV[1], ARGV[2], 604800
  local requests, queued, used, sizes = prefix..'requests', prefix..'queued', prefix..'used', prefix..'sizes'
  local function touch(key)
    local time = call('TIME')
    redis.pcall('ZADD', used, time[1]..string.format('.%06d', time[2]), key)
    for _, each in ipairs({key, used, sizes}) do call('EXPIRE', each, week) end
  end
  local function resize(key, size)
    local growth = size - (call('HGET', sizes, key) or 0)
    if size > 0 then call('HSET', sizes, key, size) else call('HDEL', sizes, key) end
    return call('HINCRBY', sizes, 'total', growth)
  end
  local function keep(key)
    local total = resize(key, call('MEMORY', 'USAGE', key, 'SAMPLES', 0))
    touch(key)
    local limit = tonumber(call('GET', 'thresher:limit') or '') or 2^30
    while total > limit do
      local oldest = call('ZRANGE', used, 0, 0)[1]
      if not oldest or oldest == key then break end
      call('ZREM', used, oldest)
      call('DEL', oldest)
      total = resize(oldest, 0)
    end
  end
  local function dequeue(entry)
    call('XACK', requests, 'workers', entry)
    call('XDEL', requests, entry)
    if call('HGET', queued, name) == entry then call('HDEL', queued, name) end
  end
)";

constexpr std::string_view fetchScript = R"(
  local key = prefix..'cache:'..name
  local payloads = call('LRANGE', key, 0, 3)
  if #payloads > 0 then touch(key) end
  return payloads
)";

constexpr std::string_view publishScript = R"(
  local key = prefix..'cache:'..name
  if type(redis.pcall('LPUSH', key, ARGV[3])) == 'table' then return end
  call('LREM', key, 0, ARGV[3])
  call('LPUSH', key, ARGV[3])
  call('LTRIM', key, 0, 3)
  keep(key)
)";

// It gives a Progress, and the result if there is one.
constexpr std::string_view submitScript = R"(
  local key = prefix..'result:'..name
  local result = call('XRANGE', key, '-', '+', 'COUNT', 1)[1]
  if result then
    if result[2][1] == 'code' then touch(key) end
    return {0, result[2][2]}
  end
  if call('EXISTS', prefix..'alive') == 0 then return {2} end
  local entry = call('HGET', queued, name)
  if entry and call('XRANGE', requests, entry, entry)[1] then return {1} end
  if call('XLEN', requests) >= 1000 then return {3} end
  entry = redis.pcall('XADD', requests, '*', name, ARGV[3])
  if type(entry) == 'table' then return {3} end
  call('HSET', queued, name, entry)
  for _, each in ipairs({requests, queued}) do call('EXPIRE', each, 3600) end
  return {1}
)";

// A result is a stream of one entry, since any number of VMs can wait for that at once.
constexpr std::string_view finishScript = R"(
  local key = prefix..'result:'..name
  call('XADD', key, 'MAXLEN', 1, '*', ARGV[4], ARGV[5])
  if ARGV[4] == 'code' then keep(key) else call('EXPIRE', key, 60) end
  dequeue(ARGV[3])
)";

constexpr std::string_view discardScript = "dequeue(ARGV[3])";

constexpr std::string_view registerScript = R"(
  local made = redis.pcall('XGROUP', 'CREATE', requests, 'workers', 0, 'MKSTREAM')
  if made.err and not made.err:find('BUSYGROUP') then return made end
  call('EXPIRE', requests, 3600)
)";

// The name is the worker's. To claim an entry again resets its idle time.
constexpr std::string_view heartbeatScript = R"(
  call('SET', prefix..'alive', name, 'EX', 5)
  for _, each in ipairs({requests, queued}) do call('EXPIRE', each, 3600) end
  if ARGV[3] ~= '' then call('XCLAIM', requests, 'workers', name, 0, ARGV[3], 'JUSTID') end
)";

}  // namespace

Broker::Broker(const Address& address, const SharedKey& key, Millis timeout)
    : connection_(address, timeout),
      key_(key),
      prefix_("thresher:" + key.nameOf("").substr(0, 16) + ":"),
      requests_(prefix_ + "requests") {}

template <class... Rest>
Reply Broker::evaluate(std::string_view script, std::string_view name, const Rest&... rest) {
  return connection_.ask({"EVAL", std::string(prelude).append(script), "0", prefix_, name, rest...});
}

Broker::Fetched Broker::fetch(std::string_view name) {
  const std::string hash = key_.nameOf(name);
  Fetched fetched;
  for (const Reply& sealed : evaluate(fetchScript, hash).elements) {
    if (std::optional<std::string> payload = key_.open(Kind::Cached, hash, sealed.text)) {
      fetched.payloads.push_back(std::move(*payload));
    } else {
      fetched.hasForgery = true;
      connection_.ask({"LREM", prefix_ + "cache:" + hash, "0", sealed.text});
    }
  }
  return fetched;
}

void Broker::publish(std::string_view name, std::string_view payload) {
  const std::string hash = key_.nameOf(name);
  evaluate(publishScript, hash, key_.seal(Kind::Cached, hash, payload));
}

Broker::Progress Broker::submit(const std::string& name, std::string_view request, std::string& result) {
  Reply reply = evaluate(submitScript, name, key_.seal(Kind::Request, name, request));
  for (const Progress progress : {Progress::Waiting, Progress::NoWorker, Progress::Full}) {
    if (reply[0].number == static_cast<int64_t>(progress)) return progress;
  }
  return openResult(name, reply[1].text, result);
}

Broker::Progress Broker::await(const std::string& name, Millis time, std::string& result) {
  Reply streams = connection_.ask(
      {"XREAD", "COUNT", "1", "BLOCK", std::to_string(time.count()), "STREAMS", prefix_ + "result:" + name, "0"}, time);
  if (!streams.elements.empty()) return openResult(name, streams[0][1][0][1][1].text, result);
  return connection_.ask({"EXISTS", prefix_ + "alive"}).number != 0 ? Progress::Waiting : Progress::NoWorker;
}

// A result that fails authentication is removed, so that the next request is compiled anew.
Broker::Progress Broker::openResult(const std::string& name, std::string_view sealed, std::string& result) {
  if (std::optional<std::string> opened = key_.open(Kind::Result, name, sealed)) {
    result = std::move(*opened);
    return Progress::Done;
  }
  connection_.ask({"DEL", prefix_ + "result:" + name});
  return Progress::Forged;
}

void Broker::registerWorker() { evaluate(registerScript, ""); }

void Broker::heartbeat(std::string_view worker, std::string_view entry) { evaluate(heartbeatScript, worker, entry); }

std::optional<Job> Broker::takeNew(std::string_view worker, Millis time) {
  Reply streams = connection_.ask({"XREADGROUP", "GROUP", group, worker, "COUNT", "1", "BLOCK",
                                   std::to_string(time.count()), "STREAMS", requests_, ">"},
                                  time);
  if (streams.elements.empty()) return std::nullopt;
  return openJob(streams[0][1][0]);
}

std::optional<Job> Broker::takeAbandoned(std::string_view worker) {
  const std::string idle = std::to_string(lease.count());
  Reply pending = connection_.ask({"XPENDING", requests_, group, "IDLE", idle, "-", "+", "1"});
  if (pending.elements.empty()) return std::nullopt;
  // Of the workers that saw it, only the first still finds it idle.
  Reply claimed = connection_.ask({"XCLAIM", requests_, group, worker, idle, pending[0][0].text});
  if (claimed.elements.empty()) return std::nullopt;
  Job job = claimed[0].elements.empty() ? Job{pending[0][0].text} : openJob(claimed[0]);
  job.attempts = pending[0][3].number + 1;
  return job;
}

Job Broker::openJob(Reply& entry) const {
  const std::string& name = entry[1][0].text;
  return {entry[0].text, name, key_.open(Kind::Request, name, entry[1][1].text)};
}

void Broker::finish(const Job& job, std::string_view result, bool failed) {
  evaluate(finishScript, job.name, job.entry, failed ? "error" : "code", key_.seal(Kind::Result, job.name, result));
}

void Broker::discard(const Job& job) { evaluate(discardScript, job.name, job.entry); }

}  // namespace thresher::shark::remote
