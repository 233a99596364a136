#include "runtime/snippets/SnippetBuiltins.h"

#include "runtime/bridge/Builtin.h"
#include "shark/snippets/Snippets.h"
#include "vm/allocation/Strings.h"
#include "vm/objects/StringContents.h"
#include "vm/support/Settings.h"

namespace thresher {
namespace {

Result<Object*> features(Thread& thread) { return newString(thread, TRY(shark::processorFeatures(thread))); }

int32_t arrayBaseOffset(Thread& /*thread*/) { return Array::dataOffset; }

Result<void> define(Thread& thread, Class& holder, int32_t form, Array& code, int32_t effects, Object& clobbers) {
  return shark::defineSnippet(thread, *holder.methods[0],
                              {.form = static_cast<shark::Snippet::Form>(form),
                               .code = std::string(code.data<char>(), code.length()),
                               .effects = static_cast<shark::Snippet::Effects>(effects),
                               .clobbers = toUtf8(clobbers)});
}

}  // namespace

void addSnippetBuiltins() {
  if (!settings.enableSnippets) return;
  builtin<features>(snippetNatives, "features", "()Ljava/lang/String;");
  builtin<arrayBaseOffset>(snippetNatives, "arrayBaseOffset", "()I");
  builtin<define>(snippetNatives, "define", "(Ljava/lang/Class;I[BILjava/lang/String;)V");
}

}  // namespace thresher
