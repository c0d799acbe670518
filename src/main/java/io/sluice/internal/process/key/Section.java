package io.sluice.internal.process.key;

import io.sluice.internal.process.file.YamlNode.Mapping;
import io.sluice.internal.process.file.YamlNode.Member;
import io.sluice.internal.process.problem.NearestName;
import io.sluice.internal.process.problem.Place;
import io.sluice.internal.process.reader.ProcessIndex;
import io.sluice.internal.process.settings.Settings;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Keys and their values in a process file, with placeholders resolved.
 *
 * <p>The keys that a reader asks for are the valid ones: when it is done, every other key is
 * reported with the nearest of them. So a reader asks for all its keys before it gives up.
 */
public final class Section {

  /** A key that the user chose, and its value. */
  public record Entry(Value key, Value value) {}

  private record Need(List<String> keys, Place place, String message) {}

  private final String label;
  private final Mapping mapping;
  private final ReadContext reading;
  private final Map<String, Value> asked = new HashMap<>();
  private final List<Need> needs = new ArrayList<>();

  Section(String label, Mapping mapping, ReadContext reading) {
    this.label = label;
    this.mapping = mapping;
    this.reading = reading;
  }

  public Place place() {
    return mapping.place();
  }

  public Settings settings() {
    return reading.settings();
  }

  public Value get(String key) {
    return asked.computeIfAbsent(
        key, unused -> new Value(key, mapping.get(key).orElse(null), place(), reading));
  }

  /** Whether a key is written. Unlike {@link #get}, this does not make it a valid one. */
  public boolean has(String key) {
    return mapping.get(key).isPresent();
  }

  /** Like {@link #get}, and the key's absence is a problem. */
  public Value require(String key) {
    Value value = get(key);
    if (!value.isPresent()) {
      lacks(place(), label + " needs \"" + key + "\"", key);
    }
    return value;
  }

  /**
   * Reports a problem that comes from the absence of some keys, unless one of them turns out to be
   * there and misspelt, which is then the only thing to say.
   */
  public void lacks(Place place, String message, String... keys) {
    needs.add(new Need(List.of(keys), place, message));
  }

  public List<Entry> entries() {
    return mapping.members().stream()
        .map(Member::key)
        .map(key -> new Entry(new Value(label, key, place(), reading), get(key.text())))
        .toList();
  }

  /** The time zone of the whole process. */
  public ZoneId zone() {
    return reading.zone();
  }

  public void zone(ZoneId zone) {
    reading.zone(zone);
  }

  public ProcessIndex roster() {
    return reading.roster();
  }

  void finish() {
    Set<String> misspelt = new HashSet<>();
    for (Member member : mapping.members()) {
      String key = member.key().text();
      if (!asked.containsKey(key)) {
        reading.problems().unknown(member.key().place(), "key", key, asked.keySet());
        NearestName.to(key, asked.keySet()).ifPresent(misspelt::add);
      }
    }
    needs.stream()
        .filter(need -> need.keys().stream().noneMatch(misspelt::contains))
        .forEach(need -> reading.problems().add(need.place(), need.message()));
  }
}
