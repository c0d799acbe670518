package io.sluice.internal.sync.domino;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.PrimitiveIterator;
import java.util.stream.LongStream;

/**
 * Finds where the elements start that have arrived of an array, and orders them by UNID. UNIDs are
 * random, so in the server's order each chunk would touch every page of each index.
 *
 * <p>It only counts braces outside strings, which takes a fraction of the time of parsing. Each
 * element is parsed afterwards, and so is whatever follows the last complete one.
 */
final class ReplyBacklog {
  private static final int MAX_ELEMENTS = 500_000;
  private static final int POSITION_BITS = 40;
  private static final int RANK_DIGITS = 5;
  private static final byte[] UNID_KEY_END = "unid".getBytes(US_ASCII);

  private final byte[] block = new byte[1 << 16];

  /** For each element, the first digits of its UNID followed by its position. */
  private final LongStream.Builder entries = LongStream.builder();

  private final InputStream in;
  private long blockStart;
  private int at;
  private int filled;
  private long end;

  /**
   * Scans the bytes to their end.
   *
   * @param start the position of the first byte, which must follow an element of the array
   */
  ReplyBacklog(InputStream in, long start) throws IOException {
    this.in = in;
    blockStart = start;
    end = start;
    for (int n = 0; n < MAX_ELEMENTS && nextVisible() == ',' && nextVisible() == '{'; n++) {
      long position = blockStart + at - 1;
      long rank = skipObject();
      if (rank < 0) {
        break;
      }
      entries.add(rank << POSITION_BITS | position);
      end = blockStart + at;
    }
  }

  /** The position after the last complete element. */
  long end() {
    return end;
  }

  /** The position of each complete element. To be called once. */
  PrimitiveIterator.OfLong positions() {
    return entries.build().sorted().map(entry -> entry & ((1L << POSITION_BITS) - 1)).iterator();
  }

  /**
   * Reads to the end of an object, and returns its rank, or -1 if the bytes end first. The rank is
   * from the string after the first that ends in "unid". A wrong one would only cost time.
   */
  private long skipObject() throws IOException {
    long rank = 0;
    boolean unidFollows = false;
    for (int depth = 1; depth > 0; ) {
      int next = next();
      if (next == '"') {
        rank = unidFollows ? rankAhead() : rank;
        skipString();
        unidFollows = rank == 0 && isAfterUnidKey();
      } else if (next == '{') {
        depth++;
      } else if (next == '}') {
        depth--;
      } else if (next < 0) {
        return -1;
      }
    }
    return rank;
  }

  private void skipString() throws IOException {
    for (int next = 0; next != '"' && next >= 0; ) {
      int plainEnd = at;
      while (plainEnd < filled && block[plainEnd] != '"' && block[plainEnd] != '\\') {
        plainEnd++;
      }
      at = plainEnd;
      next = next();
      if (next == '\\') {
        next();
      }
    }
  }

  private boolean isAfterUnidKey() {
    int from = at - 1 - UNID_KEY_END.length;
    return from >= 0 && Arrays.equals(block, from, at - 1, UNID_KEY_END, 0, UNID_KEY_END.length);
  }

  private long rankAhead() {
    long rank = 0;
    for (int i = at; i < at + RANK_DIGITS; i++) {
      rank = rank << 4 | (i < filled ? Character.digit(block[i], 16) & 0xF : 0);
    }
    return rank;
  }

  private int nextVisible() throws IOException {
    int next = next();
    while (next == ' ' || next == '\n' || next == '\r' || next == '\t') {
      next = next();
    }
    return next;
  }

  /** The next byte, or -1 at the end. */
  private int next() throws IOException {
    if (at == filled) {
      blockStart += filled;
      at = 0;
      filled = in.readNBytes(block, 0, block.length);
    }
    return at < filled ? Byte.toUnsignedInt(block[at++]) : -1;
  }
}
