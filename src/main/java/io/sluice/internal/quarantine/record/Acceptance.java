package io.sluice.internal.quarantine.record;

import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The rules in spite of which a record may pass.
 *
 * @param notes for each rule's code, who has accepted the record and why, on one line
 */
public record Acceptance(Map<String, String> notes) {
  public static final Acceptance NONE = new Acceptance(Map.of());

  public Acceptance {
    notes = Map.copyOf(notes);
  }

  public static Acceptance decode(@Nullable String text) {
    if (text == null) {
      return NONE;
    }
    return new Acceptance(
        text.lines()
            .map(line -> line.split(" ", 2))
            .collect(Collectors.toMap(parts -> parts[0], parts -> parts[1])));
  }

  public String encode() {
    StringJoiner text = new StringJoiner("\n");
    new TreeMap<>(notes).forEach((code, note) -> text.add(code + " " + note));
    return text.toString();
  }

  /** This one, and the given rules too. */
  public Acceptance plus(Collection<String> codes, String actor, String reason) {
    String note = ("accepted by " + actor + ": " + reason).strip().replaceAll("\\s+", " ");
    Map<String, String> more = new HashMap<>(notes);
    codes.forEach(code -> more.put(code, note));
    return new Acceptance(more);
  }

  public boolean covers(String code) {
    return notes.containsKey(code);
  }
}
