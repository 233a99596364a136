# Run as a script: writes to `output` the definition of backendFingerprint(), for `sources` under `root`.

foreach(source IN LISTS sources)
  file(SHA256 "${source}" hash)
  file(RELATIVE_PATH name "${root}" "${source}")
  string(APPEND listing "${hash} ${name}\n")
endforeach()
string(SHA256 fingerprint "${listing}")
file(WRITE "${output}" "#include \"shark/ir/Fingerprint.h\"\n\n"
  "const char* thresher::shark::backendFingerprint() { return \"${fingerprint}\"; }\n")
