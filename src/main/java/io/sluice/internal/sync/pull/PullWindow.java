package io.sluice.internal.sync.pull;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.sluice.internal.run.pipeline.Run;
import io.sluice.internal.sync.definition.SyncDefinition;
import io.sluice.internal.sync.definition.SyncSignature;
import io.sluice.internal.sync.domino.FormSchema;
import io.sluice.internal.sync.state.SyncCheckpoint;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Which changes a pull reads, and how it moves the checkpoint.
 *
 * <p>The query has no upper end. What is newer than the login is read now and skipped next time,
 * whereas a bound in whole seconds would keep the latest edits waiting.
 */
final class PullWindow {
  private final Run run;
  private final SyncDefinition definition;
  private final @Nullable SyncCheckpoint checkpoint;
  private final String signature;

  PullWindow(Run run, SyncDefinition definition, FormSchema form) {
    this.run = run;
    this.definition = definition;
    checkpoint = SyncCheckpoint.of(run.session(), run.process()).orElse(null);
    signature =
        Stream.concat(Stream.of(SyncSignature.of(definition)), form.renamedItems().stream())
            .collect(joining(" "));
  }

  /**
   * Whether the checkpoint was made with this server, selection, mapping and these external names.
   */
  boolean hasValidCheckpoint() {
    return checkpoint != null && checkpoint.signature().equals(signature);
  }

  /** Whether the last complete run knew that an item has an external name. */
  boolean knewExternalNameOf(String item) {
    return checkpoint != null && List.of(checkpoint.signature().split(" ", -1)).contains(item);
  }

  /** The user's rights at the last reconciliation. */
  @Nullable String formerRights() {
    return checkpoint == null ? null : checkpoint.rights();
  }

  /** The time before which earlier runs have seen all changes, or null if there is none. */
  @Nullable Instant start() {
    Instant readThrough =
        checkpoint != null && hasValidCheckpoint() ? checkpoint.readThrough() : null;
    return readThrough == null ? null : readThrough.minus(definition.overlap());
  }

  /**
   * Whether all documents have to be compared, by the schedule or because the checkpoint cannot be
   * trusted.
   */
  boolean isReconciliationDue(@Nullable Instant serverTime) {
    Instant last = checkpoint == null ? null : checkpoint.reconciledAt();
    Instant start = start();
    // What was edited while the server's clock stood earlier would lie before the window.
    boolean clockWentBack = serverTime == null || start == null || serverTime.isBefore(start);
    return clockWentBack
        || last == null
        || last.isAfter(run.now())
        || !last.plus(definition.reconcile()).isAfter(run.now());
  }

  /** Moves the checkpoint after a run that has read only the changes. */
  void advance(@Nullable Instant serverTime) {
    SyncCheckpoint before = requireNonNull(checkpoint);
    new SyncCheckpoint(signature, serverTime, before.reconciledAt(), before.rights())
        .store(run.session(), run.process());
  }

  /** Moves the checkpoint after a run that has compared all documents. */
  void advanceReconciled(@Nullable Instant serverTime, String rights) {
    new SyncCheckpoint(signature, serverTime, run.now(), rights)
        .store(run.session(), run.process());
  }
}
