/**
 * Calls a few machine instructions from Java, through a method handle that Thresher's compiler inlines.
 *
 * <p>{@link thresher.snippets.CodeSnippet} makes the handles, {@link thresher.snippets.Machine} tells what the
 * processor has, and {@link thresher.snippets.Effects} says what a snippet may change. Snippets are as unsafe as JNI,
 * so the VM must be started with {@code -XX:+EnableCodeSnippets}.
 *
 * <p>{@link thresher.snippets.Long2}, {@link thresher.snippets.Long4} and {@link thresher.snippets.Long8} are what a
 * vector register holds. They are value-based: compiled code may drop one, and make an equal one later. So compare them
 * with {@code equals}, and do not rely on {@code ==}, their identity hash codes or their locks.
 */
package thresher.snippets;
