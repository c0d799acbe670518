package io.sluice.internal.bapi.flat;

import java.nio.ByteBuffer;

/**
 * Consecutive rows of a flat file, encoded and ready to be appended.
 *
 * @param bytes whole lines, from its position to its limit
 */
public record FlatRowBlock(ByteBuffer bytes, int rows) {
  @Override
  public String toString() {
    return rows + " flat rows";
  }
}
