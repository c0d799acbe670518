package io.sluice.internal.sync.pull;

import io.sluice.internal.sync.domino.DominoClient;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The user's rights now and at the last reconciliation. With fewer rights, documents are hidden,
 * and look deleted.
 */
final class UserRights {
  private final DominoClient domino;
  private final @Nullable String former;
  private @Nullable String current;

  UserRights(DominoClient domino, @Nullable String former) {
    this.domino = domino;
    this.former = former;
  }

  /** Asks once in a run, so that the rights which were checked are also those that are stored. */
  String current() {
    current = current == null ? domino.rights() : current;
    return current;
  }

  /** The former rights, if they were other ones. */
  Optional<String> changedFrom() {
    return Optional.ofNullable(former).filter(before -> !before.equals(current()));
  }
}
