package io.sluice.internal.sync.tables;

import io.sluice.internal.run.state.RunException;

/** The failure of a run that misses a table, column or trigger which Sluice has created. */
final class MissingObjects {
  private MissingObjects() {}

  static RunException failure(String what) {
    return RunException.failed(what + " is gone. Sluice makes it again when it starts.");
  }
}
