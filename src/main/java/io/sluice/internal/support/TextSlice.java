package io.sluice.internal.support;

/** A view of some characters of an array. It is moved from text to text, and so copies nothing. */
public final class TextSlice implements CharSequence {
  private char[] chars = {};
  private int from;
  private int to;

  /** Moves the view, and returns it. */
  public TextSlice at(char[] source, int start, int end) {
    chars = source;
    from = start;
    to = end;
    return this;
  }

  /**
   * Any text as a slice, whose characters a loop reads without a virtual call. A text that is none
   * is copied, and this view is moved to the copy.
   */
  public TextSlice of(CharSequence text) {
    return text instanceof TextSlice slice
        ? slice
        : at(text.toString().toCharArray(), 0, text.length());
  }

  /** The array itself, not a copy. */
  public char[] array() {
    return chars;
  }

  public int start() {
    return from;
  }

  @Override
  public int length() {
    return to - from;
  }

  @Override
  public char charAt(int index) {
    return chars[from + index];
  }

  @Override
  public CharSequence subSequence(int start, int end) {
    return toString().substring(start, end);
  }

  @Override
  public String toString() {
    return new String(chars, from, to - from);
  }
}
