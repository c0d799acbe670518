package io.sluice.internal.process;

import io.sluice.internal.process.problem.Located;
import io.sluice.internal.process.problem.Place;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What every process has, whatever its kind.
 *
 * @param name the file's name, and for a parameter set {@code NAME-SET}
 * @param fingerprint changes when the definition does, placeholders resolved, but not for comments
 *     or layout
 */
public record ProcessBasics(
    String name,
    String kind,
    Place place,
    @Nullable Located formerly,
    List<Located> after,
    @Nullable Schedule schedule,
    String fingerprint) {

  public ProcessBasics {
    after = List.copyOf(after);
  }
}
