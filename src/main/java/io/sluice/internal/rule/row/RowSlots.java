package io.sluice.internal.rule.row;

import io.sluice.internal.store.table.RowIdentity;
import io.sluice.internal.support.Digests;
import org.jspecify.annotations.Nullable;

/**
 * Computes the slot of a row, which is the text by which the quarantine recognizes it when it comes
 * again. It is made from the key, or from the content if there is no key.
 */
public final class RowSlots {
  private RowSlots() {}

  public static String ofKey(@Nullable Object[] row, int[] key) {
    return "k".concat(RowIdentity.of(row, key));
  }

  public static String ofContent(String content) {
    return "c".concat(Digests.of(content));
  }

  public static boolean isOfContent(String slot) {
    return slot.startsWith("c");
  }
}
