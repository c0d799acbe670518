package io.sluice.console;

import io.sluice.operate.Activity;
import io.sluice.operate.Backlog;
import io.sluice.operate.ProcessStatus;
import io.sluice.operate.ProcessStatus.State;
import io.sluice.operate.Status;
import io.sluice.run.RunReport;
import io.sluice.sync.Settlements;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Something that will not right itself, or has not so far.
 *
 * @param link where to go on; null if no page says more
 */
record Concern(String tone, String title, String detail, @Nullable String link) {
  private static final int MOST_STRAYS = 3;

  /** The gravest come first. */
  static List<Concern> of(Status status, Backlog backlog, Activity activity, Chart.Range range) {
    List<Concern> all = new ArrayList<>();
    for (ProcessStatus process : status.processes()) {
      RunReport last = process.lastRun();
      if (process.state() == State.FAILING && last != null) {
        all.add(
            new Concern(
                "bad",
                process.process() + " is failing",
                Objects.toString(last.message(), ""),
                "/runs/" + last.id()));
      }
    }
    status.processes().stream()
        .filter(ProcessStatus::paused)
        .forEach(it -> all.add(new Concern("warn", it.process() + " is paused", "Its work waits until it is resumed.", Ui.linkTo(it.process()))));
    if (activity.rejected() > 0) {
      all.add(
          new Concern(
              "bad",
              Ui.count(activity.rejected(), "rejected file") + " in " + range.label,
              "Nothing of a rejected file is loaded.",
              "/rejected"));
    }
    long unknown = backlog.rowsWith(CallPages.UNKNOWN);
    if (unknown > 0) {
      all.add(
          new Concern(
              "warn",
              Ui.count(unknown, "BAPI call") + " to settle",
              "Only a look into SAP can tell what was posted.",
              "/calls"));
    }
    long conflicts = backlog.rowsWith(Settlements.CODE);
    if (conflicts > 0) {
      all.add(
          new Concern(
              "warn",
              Ui.count(conflicts, "conflict") + " to settle",
              "A field has changed in both Domino and SQL.",
              "/conflicts"));
    }
    List<Status.StrayFile> strays = status.strayFiles();
    strays.stream()
        .limit(MOST_STRAYS)
        .forEach(
            file ->
                all.add(
                    new Concern("warn", file.name() + " stays in the inbox", file.reason(), null)));
    if (strays.size() > MOST_STRAYS) {
      all.add(
          new Concern(
              "warn",
              Ui.count(strays.size() - MOST_STRAYS, "more file") + " that no process takes",
              "\"sluice status\" lists all.",
              null));
    }
    all.sort(Comparator.comparing(concern -> !concern.tone().equals("bad")));
    return all;
  }
}
