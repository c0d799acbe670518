package io.sluice.process;

import io.sluice.process.Node.Mapping;
import org.jspecify.annotations.Nullable;

/**
 * A process whose name is known, and whose keys are yet to be read.
 *
 * @param family the name of its file, which all parameter sets share
 * @param content its keys with placeholders resolved; null unless it is enabled and readable
 */
record Candidate(
    String family, @Nullable String set, Place place, boolean disabled, @Nullable Mapping content) {

  static Candidate unreadable(String family, @Nullable String set, Place place) {
    return new Candidate(family, set, place, false, null);
  }

  String name() {
    return inSet(family);
  }

  /** What another file's process is called in this one's parameter set. */
  String inSet(String otherFamily) {
    return set == null ? otherFamily : otherFamily + "-" + set;
  }

  boolean isUnreadable() {
    return !disabled && content == null;
  }
}
