package io.sluice.internal.console.pages;

import io.sluice.internal.operate.Operations;
import io.sluice.internal.operate.errors.QuarantineCounts;
import io.sluice.internal.operate.status.ProcessStatus;
import io.sluice.internal.operate.status.ProcessStatus.State;
import io.sluice.internal.operate.status.RunStatistics;
import io.sluice.internal.process.ProcessDefinition;
import io.sluice.internal.run.state.Cause;
import io.sluice.internal.run.state.RunReport;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * One process, as the overview and its own page show it.
 *
 * @param definition null if it is disabled or gone
 * @param counts the counts of this process alone
 * @param delivery its last run that had a file
 */
record ProcessRow(
    ProcessStatus status,
    @Nullable ProcessDefinition definition,
    QuarantineCounts counts,
    @Nullable RunReport delivery,
    RunStatistics.@Nullable Progress progress) {

  static ProcessRow of(Operations operations, ProcessStatus status, QuarantineCounts all) {
    String name = status.process();
    ProcessDefinition definition = operations.definitions().find(name).orElse(null);
    RunReport last = status.lastRun();
    RunReport delivery =
        last != null && last.cause() == Cause.FILE
            ? last
            : definition == null || definition.intakes().isEmpty()
                ? null
                : operations.runs().lastDelivery(name).orElse(null);
    return new ProcessRow(
        status,
        definition,
        all.of(name),
        delivery,
        operations
            .statistics()
            .progressOf(name)
            .filter(any -> status.state() == State.RUNNING)
            .orElse(null));
  }

  String name() {
    return status.process();
  }

  String kind() {
    return definition == null ? "" : definition.basics().kind();
  }

  String state() {
    return Ui.word(status.state());
  }

  /** Such as {@code 2 held}; empty if nothing is. */
  String held() {
    return counts.held() == 0
        ? ""
        : Ui.number(counts.held()) + (counts.isComplete() ? "" : "+") + " held";
  }

  /** What waits for it, such as {@code 3 files}; empty if nothing does. */
  String waiting() {
    StringJoiner all = new StringJoiner(", ");
    if (status.waitingFiles() > 0) {
      all.add(Ui.count(status.waitingFiles(), "file"));
    }
    if (status.waitingMessages() > 0) {
      all.add(Ui.count(status.waitingMessages(), "message"));
    }
    return all.toString();
  }
}
