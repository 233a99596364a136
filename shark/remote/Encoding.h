// Requests and results as bytes that mean the same whatever the word size and byte order. Only a build with the same
// fingerprint reads them, so they have no version. Decoding throws a std::exception if the bytes are malformed, or if
// the graph does not verify. Authenticate them first.
#pragma once

#include <string>
#include <string_view>

#include "shark/backend/Backend.h"

namespace thresher::shark::remote {

struct Request {
  Processor processor;
  BackendOptions options;
  Graph graph;  // without its frames and its positions
};

struct EncodedRequest {
  std::string bytes;
  // The part that decides the result. Graphs that differ only in their nodes' numbers, or in name, have the same.
  size_t significant;
};

EncodedRequest encodeRequest(const Processor& processor, const BackendOptions& options, const Graph& graph);
void decodeRequest(const std::string& bytes, Request& request);

std::string encodeResult(const Emitted& result);
Emitted decodeResult(const std::string& bytes);

}  // namespace thresher::shark::remote
