package io.sluice.internal.load.survey;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * What a survey remembers of one record. A text is empty where it does not apply.
 *
 * @param sound whether it has no error of its own
 * @param discarded whether it repeats a record that an operator gave up
 * @param contested whether it is held for a key that differs twice
 * @param deletes whether it removes its key
 * @param heldWith the size of the group in which the record that it repeats was held, or 0
 * @param fingerprint equal for records that say the same
 * @param identity how its row is known in the table: by key, or by all its values
 * @param needs for each parent rule on its own table, the parent that it needs
 * @param offers for each such rule, the parent that it is
 */
public record SurveyedRow(
    long position,
    boolean sound,
    boolean discarded,
    boolean contested,
    boolean deletes,
    long heldWith,
    String version,
    String fingerprint,
    String group,
    String identity,
    List<Need> needs,
    List<String> offers) {

  /** No value that has been read has this character. */
  public static final String SEPARATOR = "\0";

  private static final int FIXED_PARTS = 7;

  /** A parent, and whether the table has it as far as the rule can see. */
  public record Need(String link, boolean stored) {}

  SurveyedRow asContested() {
    return new SurveyedRow(
        position,
        sound,
        discarded,
        true,
        deletes,
        heldWith,
        version,
        fingerprint,
        group,
        identity,
        needs,
        offers);
  }

  String encode() {
    String flags = flag(sound) + flag(discarded) + flag(contested) + flag(deletes);
    List<String> parts =
        new ArrayList<>(
            List.of(
                Long.toString(position),
                flags,
                version,
                fingerprint,
                group,
                identity,
                Long.toString(heldWith)));
    needs.forEach(need -> parts.add(flag(need.stored()) + need.link()));
    parts.addAll(offers);
    return String.join(SEPARATOR, parts);
  }

  private static String flag(boolean set) {
    return set ? "y" : "n";
  }

  static SurveyedRow decode(String text) {
    List<String> parts = Arrays.asList(text.split(SEPARATOR, -1));
    String flags = parts.get(1);
    int firstOffer = (parts.size() + FIXED_PARTS) / 2;
    List<Need> needs =
        parts.subList(FIXED_PARTS, firstOffer).stream()
            .map(n -> new Need(n.substring(1), n.startsWith("y")))
            .toList();
    return new SurveyedRow(
        Long.parseLong(parts.get(0)),
        flags.charAt(0) == 'y',
        flags.charAt(1) == 'y',
        flags.charAt(2) == 'y',
        flags.charAt(3) == 'y',
        Long.parseLong(parts.get(6)),
        parts.get(2),
        parts.get(3),
        parts.get(4),
        parts.get(5),
        needs,
        parts.subList(firstOffer, parts.size()));
  }
}
