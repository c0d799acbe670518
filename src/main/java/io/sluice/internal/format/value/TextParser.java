package io.sluice.internal.format.value;

import io.sluice.internal.store.column.PackedValues;
import io.sluice.internal.store.column.ValueColumns;
import org.jspecify.annotations.Nullable;

/** Accepts the texts that both databases store unchanged. */
record TextParser(@Nullable Integer length, boolean key) implements ValueParser {

  @Override
  public Object parse(String text, Cell.Origin origin) throws BadValueException {
    if (key && CutNumber.isInText(text)) {
      throw CutNumber.refusal(text);
    }
    int characters = 0;
    int at = 0;
    while (at < text.length()) {
      int c = text.codePointAt(at);
      if (c == 0) {
        throw Texts.bad(text, "contains a NUL character");
      }
      if (c >= Character.MIN_SURROGATE && c <= Character.MAX_SURROGATE) {
        throw Texts.bad(text, "contains half of a surrogate pair, which is no character");
      }
      at += Character.charCount(c);
      characters++;
    }
    if (length != null && characters > length) {
      throw Texts.bad(text, "has " + characters + " characters, but length is " + length);
    }
    return text;
  }

  @Override
  public long parseUsual(char[] chars, int from, int to, Cell.Origin origin) {
    if (length != null && to - from > length) {
      return PackedValues.NONE;
    }
    for (int at = from; at < to; at++) {
      char c = chars[at];
      if (c == 0 || Character.isSurrogate(c) || (key && c == '+')) {
        return PackedValues.NONE;
      }
    }
    return ValueColumns.range(from, to);
  }
}
