// The functions of OpenSSL's libcrypto that work on a caller's state. They need no initialisation and no provider, and
// unlike EVP they can go on from a state that Java holds.
#pragma once

#define OPENSSL_API_COMPAT 10101
#include <openssl/crypto.h>
#include <openssl/md5.h>
#include <openssl/modes.h>
#include <openssl/sha.h>

#include <cstdlib>

#include "vm/leaves/Borrowed.h"

namespace thresher::leaves {

struct Libcrypto : Borrowed {
  Libcrypto() : Borrowed("libcrypto.so.3") {
    if (!isUsable) return;
    CRYPTO_set_mem_functions([](size_t size, const char*, int) { return std::malloc(size); },
                             [](void* old, size_t size, const char*, int) { return std::realloc(old, size); },
                             [](void* old, const char*, int) { std::free(old); });
  }

  BORROW(CRYPTO_set_mem_functions);
  BORROW(CRYPTO_gcm128_new);
  BORROW(CRYPTO_gcm128_init);
  BORROW(CRYPTO_gcm128_aad);
  BORROW(CRYPTO_gcm128_release);
  BORROW(MD5_Update);
  BORROW(SHA1_Update);
  BORROW(SHA256_Update);
  BORROW(SHA512_Update);
};

}  // namespace thresher::leaves
