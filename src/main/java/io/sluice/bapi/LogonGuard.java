package io.sluice.bapi;

import io.sluice.run.Run;
import io.sluice.run.RunException;
import io.sluice.run.Triggers;
import org.jspecify.annotations.Nullable;

/**
 * SAP locks a user after a few failed logons. So after one, none is tried until someone triggers
 * the process or starts Sluice again, however often the run is retried. Thread-safe.
 */
final class LogonGuard {
  private volatile @Nullable Failure failure;

  private record Failure(String reason, long trigger) {}

  void check(Run run) {
    Failure latest = failure;
    if (latest != null && Triggers.latestManual(run.session(), run.process()) <= latest.trigger()) {
      throw RunException.failed(latest.reason());
    }
    failure = null;
  }

  RunException failed(Run run, String reason) {
    String advised =
        "%s So that SAP does not lock the user, the next logon waits for \"sluice trigger %s\" or a restart."
            .formatted(reason.endsWith(".") ? reason : reason + ".", run.process());
    failure = new Failure(advised, Triggers.latestManual(run.session(), run.process()));
    return RunException.failed(advised);
  }
}
