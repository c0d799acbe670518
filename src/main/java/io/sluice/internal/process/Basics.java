package io.sluice.internal.process;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The keys of every kind.
 *
 * @param name the file's name, and for a parameter set {@code NAME-SET}
 * @param fingerprint changes when the definition does, placeholders resolved, but not for comments
 *     or layout
 */
public record Basics(
    String name,
    String kind,
    Place place,
    @Nullable Located formerly,
    List<Located> after,
    @Nullable Schedule schedule,
    String fingerprint) {

  public Basics {
    after = List.copyOf(after);
  }
}
