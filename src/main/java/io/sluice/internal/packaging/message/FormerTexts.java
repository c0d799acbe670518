package io.sluice.internal.packaging.message;

import io.sluice.internal.support.Digests;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Digests of the texts that an id has had before its present one. If the sender repeats one of them
 * after an operator's fix, it is skipped, and so does not undo the fix.
 *
 * @param words the digests, oldest first, followed by a word for each mark
 */
public record FormerTexts(List<String> words) {
  public static final FormerTexts NONE = new FormerTexts(List.of());

  private static final String FIXED = "fixed";
  private static final String VACATED = "vacated";
  private static final int DIGITS = 16;
  private static final int MOST = 100;

  public static FormerTexts parse(@Nullable String stored) {
    return stored == null ? NONE : new FormerTexts(List.of(stored.split(" ")));
  }

  public @Nullable String stored() {
    return words.isEmpty() ? null : String.join(" ", words);
  }

  public boolean has(String text) {
    return words.contains(digestOf(text));
  }

  /** Whether the present text comes from an operator's fix. */
  public boolean isFixed() {
    return words.contains(FIXED);
  }

  /** Whether a fix has given the message another id, so that this one is free for other texts. */
  public boolean isVacated() {
    return words.contains(VACATED);
  }

  /** With one more former text, and without the marks, which were about that text. */
  public FormerTexts and(@Nullable String text) {
    List<String> more = new ArrayList<>(words);
    more.removeAll(List.of(FIXED, VACATED));
    more.add(digestOf(Objects.requireNonNullElse(text, "")));
    return new FormerTexts(List.copyOf(more.subList(Math.max(0, more.size() - MOST), more.size())));
  }

  public FormerTexts fixed() {
    return with(FIXED);
  }

  public FormerTexts vacated() {
    return with(VACATED);
  }

  private FormerTexts with(String mark) {
    List<String> more = new ArrayList<>(words);
    more.add(mark);
    return new FormerTexts(more);
  }

  private static String digestOf(String text) {
    return Digests.of(text.strip().replace("\r", "")).substring(0, DIGITS);
  }
}
