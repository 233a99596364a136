#include "vm/leaves/IpsecMb.h"

#if defined(__x86_64__) && __has_include(<intel-ipsec-mb.h>)

#include <endian.h>
#include <fmt/format.h>
#include <intel-ipsec-mb.h>
#include <sched.h>
#include <sys/sysinfo.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <mutex>
#include <new>
#include <vector>

#include "vm/leaves/Borrowed.h"
#include "vm/leaves/Elements.h"
#include "vm/leaves/LastKey.h"

namespace thresher::leaves::ipsec {
namespace {

constexpr size_t blockSize = 16;
constexpr size_t alignment = 64;
// The library takes less than 64 KB at once in ECB.
constexpr size_t longestPiece = size_t{48} << 10;

using Block = std::array<uint8_t, blockSize>;

template <class Function>
Function forSizeOf(Input key, Function for128, Function for192, Function for256) {
  return key.size() == 16 ? for128 : (key.size() == 24 ? for192 : for256);
}

// A counter is a big-endian number, of which the library counts only with the last 32 bits, as GCM does.
uint32_t lowBitsOf(const uint8_t* counter) {
  uint32_t bits = 0;
  std::memcpy(&bits, counter + blockSize - sizeof bits, sizeof bits);
  return be32toh(bits);
}

void setLowBits(uint8_t* counter, uint32_t bits) {
  bits = htobe32(bits);
  std::memcpy(counter + blockSize - sizeof bits, &bits, sizeof bits);
}

struct Tables {
  ~Tables() { explicit_bzero(&data, sizeof data); }

  alignas(alignment) gcm_key_data data{};
  LastKey key;
};
struct GhashTables : Tables {};
struct GcmTables : Tables {};

// No function sets the state of GCM. A context has the hash and the last counter that was used, with their bytes
// reversed.
gcm_context_data resumedContext(const uint8_t* counter, const uint8_t* hash) {
  gcm_context_data context{};
  Block last;
  std::copy_n(counter, blockSize, last.begin());
  setLowBits(last.data(), lowBitsOf(counter) - 1);
  std::ranges::reverse_copy(last, context.current_counter);
  std::reverse_copy(hash, hash + blockSize, context.aad_hash);
  return context;
}

// Whether the library starts a message with such a context. Any bytes will do, but for the counter's 2.
bool hasExpectedContexts(const IMB_MGR* functions) {
  const Block block{1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 0, 0, 0, 2};
  Tables tables;
  gcm_context_data started{};
  Block hash{};
  IMB_AES128_GCM_PRE(functions, block.data(), &tables.data);
  IMB_AES128_GCM_INIT(functions, &tables.data, &started, block.data(), block.data(), blockSize);
  IMB_GHASH(functions, &tables.data, block.data(), blockSize, hash.data(), blockSize);
  const gcm_context_data resumed = resumedContext(block.data(), hash.data());
  return std::ranges::equal(started.aad_hash, resumed.aad_hash) &&
         std::ranges::equal(started.current_counter, resumed.current_counter);
}

// A manager runs jobs, for one thread at a time. It takes 200 KB, so there is one for each processor, not each thread.
struct alignas(alignment) Station {
  std::mutex mutex;
  IMB_MGR* manager = nullptr;
  std::vector<uint8_t> joined;
};

struct Library : Borrowed {
  Library() : Borrowed(fmt::format("libIPSec_MB.so.{}", IMB_VERSION_NUM >> 16).c_str(), IfMissing::SayNothing) {
    // Minor versions differ in the layout of a manager.
    isUsable = isUsable && imb_get_version() >> 8 == IMB_VERSION_NUM >> 8;
    if (isUsable) functions = newManager();
    isUsable = functions != nullptr && hasExpectedContexts(functions);
  }

  // Null if there is no memory, or the library's test of itself fails.
  [[nodiscard]] IMB_MGR* newManager() const {
    void* memory = operator new(imb_get_mb_mgr_size(), std::align_val_t{alignment}, std::nothrow);
    if (memory == nullptr) return nullptr;
    IMB_MGR* manager = imb_set_pointers_mb_mgr(memory, 0, 1);
    init_mb_mgr_auto(manager, nullptr);
    if (manager->imb_errno == 0) return manager;
    operator delete(memory, std::align_val_t{alignment});
    return nullptr;
  }

  BORROW(imb_get_version);
  BORROW(imb_get_mb_mgr_size);
  BORROW(imb_set_pointers_mb_mgr);
  BORROW(init_mb_mgr_auto);

  // Only a table of the functions that take no manager.
  const IMB_MGR* functions = nullptr;
  // Never freed, since other threads run on while the process exits.
  const size_t stationCount = static_cast<size_t>(std::max(get_nprocs_conf(), 1));
  Station* const stations = new Station[stationCount];
};

const Library* libraryFor(Input message) {
  const bool gains = isLong(message) && __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("vpclmulqdq");
  return gains ? borrow<Library>() : nullptr;
}

// Calls `work` with this processor's station, unless a thread that was preempted has it.
template <class Work>
bool atStation(Input message, const Work& work) {
  const Library* library = libraryFor(message);
  if (library == nullptr) return false;
  Station& station = library->stations[static_cast<size_t>(sched_getcpu()) % library->stationCount];
  if (!station.mutex.try_lock()) return false;
  if (station.manager == nullptr) station.manager = library->newManager();
  const bool hasManager = station.manager != nullptr;
  workThrough(message.size(), [&] {
    if (hasManager) work(station);
    station.mutex.unlock();
  });
  return hasManager;
}

IMB_JOB& newJob(IMB_MGR* manager, IMB_CIPHER_MODE cipher, IMB_HASH_ALG hash, Input from) {
  IMB_JOB& job = *IMB_GET_NEXT_JOB(manager);
  job.cipher_mode = cipher;
  job.cipher_direction = IMB_DIR_ENCRYPT;
  job.hash_alg = hash;
  job.chain_order = IMB_ORDER_CIPHER_HASH;
  job.src = from.data();
  job.cipher_start_src_offset_in_bytes = job.hash_start_src_offset_in_bytes = 0;
  job.msg_len_to_cipher_in_bytes = job.msg_len_to_hash_in_bytes = from.size();
  return job;
}

IMB_JOB& newCipherJob(IMB_MGR* manager, IMB_CIPHER_MODE mode, Input key, Input iv, uint8_t* to, Input from) {
  IMB_JOB& job = newJob(manager, mode, IMB_AUTH_NULL, from);
  job.enc_keys = job.dec_keys = key.data();
  job.key_len_in_bytes = key.size();
  job.iv = iv.data();
  job.iv_len_in_bytes = iv.size();
  job.dst = to;
  return job;
}

void runJob(IMB_MGR* manager) {
  const IMB_JOB* job = IMB_SUBMIT_JOB(manager);
  if (job == nullptr) job = IMB_FLUSH_JOB(manager);
  VM_CHECK(job != nullptr && job->status == IMB_STATUS_COMPLETED);
}

bool areSameOrApart(const uint8_t* to, Input from) { return to == from.data() || !overlap({to, from.size()}, from); }

void runAesJobs(IMB_MGR* manager, IMB_CIPHER_MODE mode, bool encrypts, Input key, Input iv, uint8_t* to, Input from) {
  alignas(alignment) std::array<std::array<uint8_t, 16 * blockSize>, 2> schedules;
  const auto expand = forSizeOf(key, manager->keyexp_128, manager->keyexp_192, manager->keyexp_256);
  expand(key.data(), schedules[0].data(), schedules[1].data());
  const size_t step = mode == IMB_CIPHER_ECB ? longestPiece : from.size();
  for (size_t done = 0; done < from.size(); done += step) {
    IMB_JOB& job =
        newCipherJob(manager, mode, key, iv, to + done, from.subspan(done, std::min(step, from.size() - done)));
    job.cipher_direction = encrypts ? IMB_DIR_ENCRYPT : IMB_DIR_DECRYPT;
    job.enc_keys = schedules[0].data();
    job.dec_keys = schedules[1].data();
    runJob(manager);
  }
  explicit_bzero(schedules.data(), sizeof schedules);
}

bool transformAes(IMB_CIPHER_MODE mode, bool encrypts, Input key, Input iv, uint8_t* to, Input from) {
  const auto work = [&](Station& station) { runAesJobs(station.manager, mode, encrypts, key, iv, to, from); };
  return areSameOrApart(to, from) && atStation(from, work);
}

}  // namespace

bool transformEcb(Input key, bool encrypts, uint8_t* to, Input from) {
  return transformAes(IMB_CIPHER_ECB, encrypts, key, {}, to, from);
}

bool decryptCbc(Input key, Input iv, uint8_t* to, Input from) {
  return transformAes(IMB_CIPHER_CBC, false, key, iv, to, from);
}

bool transformCtr(Input key, Input counter, uint8_t* to, Input from) {
  return lowBitsOf(counter.data()) + (from.size() / blockSize) <= UINT32_MAX &&
         transformAes(IMB_CIPHER_CNTR, true, key, counter, to, from);
}

bool transformChaCha20(Input key, Input nonce, uint8_t* to, Input from) {
  return areSameOrApart(to, from) && atStation(from, [&](Station& station) {
           newCipherJob(station.manager, IMB_CIPHER_CHACHA20, key, nonce, to, from);
           runJob(station.manager);
         });
}

// The library wants its input in one piece. A copy costs far less than is saved.
bool computePoly1305(Input key, std::initializer_list<Input> pieces, uint8_t* tag) {
  const Input longest = std::ranges::max(pieces, {}, &Input::size);
  return longest.size() <= longestPiece && atStation(longest, [&](Station& station) {
           station.joined.clear();
           for (const Input piece : pieces) station.joined.insert(station.joined.end(), piece.begin(), piece.end());
           IMB_JOB& job = newJob(station.manager, IMB_CIPHER_NULL, IMB_AUTH_POLY1305, station.joined);
           job.u.POLY1305._key = key.data();
           job.auth_tag_output = tag;
           job.auth_tag_output_len_in_bytes = blockSize;
           runJob(station.manager);
         });
}

bool continueGhash(Input subkey, uint8_t* hash, Input blocks) {
  const Library* library = libraryFor(blocks);
  if (library == nullptr) return false;
  auto& tables = perThread<GhashTables>();
  if (tables.key.changeTo(subkey)) IMB_GHASH_PRE(library->functions, subkey.data(), &tables.data);
  workThrough(blocks.size(),
              [&] { IMB_GHASH(library->functions, &tables.data, blocks.data(), blocks.size(), hash, blockSize); });
  return true;
}

bool continueGcm(Input key, bool encrypts, uint8_t* counter, uint8_t* hash, uint8_t* to, Input from) {
  const Library* library = areSameOrApart(to, from) ? libraryFor(from) : nullptr;
  if (library == nullptr) return false;
  const IMB_MGR& all = *library->functions;
  auto& tables = perThread<GcmTables>();
  if (tables.key.changeTo(key))
    forSizeOf(key, all.gcm128_pre, all.gcm192_pre, all.gcm256_pre)(tables.key.data(), &tables.data);
  const auto update = encrypts ? forSizeOf(key, all.gcm128_enc_update, all.gcm192_enc_update, all.gcm256_enc_update)
                               : forSizeOf(key, all.gcm128_dec_update, all.gcm192_dec_update, all.gcm256_dec_update);
  gcm_context_data context = resumedContext(counter, hash);
  workThrough(from.size(), [&] { update(&tables.data, &context, to, from.data(), from.size()); });
  std::ranges::reverse_copy(context.aad_hash, hash);
  setLowBits(counter, lowBitsOf(counter) + static_cast<uint32_t>(from.size() / blockSize));
  explicit_bzero(&context, sizeof context);
  return true;
}

}  // namespace thresher::leaves::ipsec

#else

namespace thresher::leaves::ipsec {

bool transformEcb(Input, bool, uint8_t*, Input) { return false; }
bool decryptCbc(Input, Input, uint8_t*, Input) { return false; }
bool transformCtr(Input, Input, uint8_t*, Input) { return false; }
bool transformChaCha20(Input, Input, uint8_t*, Input) { return false; }
bool computePoly1305(Input, std::initializer_list<Input>, uint8_t*) { return false; }
bool continueGhash(Input, uint8_t*, Input) { return false; }
bool continueGcm(Input, bool, uint8_t*, uint8_t*, uint8_t*, Input) { return false; }

}  // namespace thresher::leaves::ipsec

#endif
