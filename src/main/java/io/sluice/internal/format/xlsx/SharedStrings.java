package io.sluice.internal.format.xlsx;

import io.sluice.internal.format.FileRejections;
import io.sluice.internal.format.Limits;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The texts that a workbook's cells refer to by number. The first are kept in memory, and the rest
 * on disk.
 */
final class SharedStrings implements Closeable {
  private static final int MEMORY_BYTES = 8 * 1024 * 1024;
  private static final int BYTES_OF_EMPTY_STRING = 48;
  private static final Pattern ESCAPE = Pattern.compile("_x(\\p{XDigit}{4})_");

  private final List<String> first = new ArrayList<>();
  private final Limits limits;
  private @Nullable SpilledStrings rest;
  private long count;
  private long memory;

  /**
   * Many cells can refer to one long text, so the characters that are handed out count against the
   * limit on unpacking.
   */
  private double charsLeft;

  SharedStrings(long packedSize, Limits limits) {
    this.limits = limits;
    this.charsLeft = (double) packedSize * limits.unpacking();
  }

  /** Reads the part and closes it. */
  void read(XmlPart xml) throws IOException {
    try (xml) {
      while (xml.next()) {
        if (xml.is("si")) {
          xml.startRecord();
          add(richText(xml));
        }
      }
    }
  }

  /** The text of the current element's runs, without their phonetic guides. */
  static String richText(XmlPart xml) throws IOException {
    var text = new StringBuilder();
    int depth = xml.depth();
    while (xml.nextWithin(depth)) {
      if (xml.is("t")) {
        text.append(xml.text());
      } else if (xml.is("rPh")) {
        xml.text();
      }
    }
    return unescape(text.toString());
  }

  /** Excel writes what XML cannot hold, such as a carriage return, as {@code _x000D_}. */
  static String unescape(String text) {
    if (!text.contains("_x")) {
      return text;
    }
    return ESCAPE
        .matcher(text)
        .replaceAll(
            hex ->
                Matcher.quoteReplacement(Character.toString(Integer.parseInt(hex.group(1), 16))));
  }

  private void add(String text) throws IOException {
    count++;
    memory += BYTES_OF_EMPTY_STRING + 2L * text.length();
    if (memory <= MEMORY_BYTES) {
      first.add(text);
      return;
    }
    if (rest == null) {
      rest = SpilledStrings.create();
    }
    rest.add(text);
  }

  boolean isEmpty() {
    return count == 0;
  }

  String get(int index) throws IOException {
    if (index < 0 || index >= count) {
      throw FileRejections.damagedWorkbook(null);
    }
    String text =
        rest != null && index >= first.size() ? rest.get(index - first.size()) : first.get(index);
    charsLeft -= text.length();
    if (charsLeft < 0) {
      throw FileRejections.unpacksTooFar(limits);
    }
    return text;
  }

  @Override
  public void close() throws IOException {
    if (rest != null) {
      rest.close();
    }
  }
}
