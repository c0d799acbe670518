package io.sluice.internal.cli.service;

import io.sluice.internal.cli.output.FieldList;
import io.sluice.internal.cli.output.Output;
import io.sluice.internal.format.value.Texts;
import io.sluice.internal.run.state.RunStatus;
import io.sluice.internal.store.jdbc.SqlValues;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Prints the summary of {@code run --once}: the totals, and after an empty line the time and hints.
 */
record RunSummary(Output out, RunTotals runTotals, @Nullable String inboxFailure) {

  void print(Duration elapsed) {
    Map<String, String> totals = new LinkedHashMap<>();
    for (RunTotals.Total total : runTotals.totals()) {
      totals.put(total.subject(), Texts.count(total.runs(), "run") + ": " + total.counts());
    }
    FieldList.aligned(totals).forEach(out::line);
    printIncidents();
    if (totals.isEmpty() && !runTotals.hasFailures() && inboxFailure == null) {
      out.line("There was nothing to do.");
    }
    out.line("");
    out.line(String.format(Locale.ROOT, "Finished in %.1f s.", elapsed.toMillis() / 1000.0));
    printNextSteps();
  }

  private void printIncidents() {
    for (RunTotals.Incident incident : runTotals.firstIncidents()) {
      String what =
          incident.source() == null
              ? incident.process()
              : incident.source() + " for " + incident.process();
      String verb = incident.status() == RunStatus.FAILED ? " " : " was ";
      out.line(what + verb + SqlValues.word(incident.status()) + ": " + incident.reason());
    }
    if (runTotals.furtherIncidents() > 0) {
      out.line("… and " + runTotals.furtherIncidents() + " more, which \"sluice runs\" lists.");
    }
    if (inboxFailure != null) {
      out.line("The inbox cannot be read: " + inboxFailure);
    }
  }

  private void printNextSteps() {
    if (runTotals.totals().stream().anyMatch(total -> total.counts().held() > 0)) {
      out.line(
          "\"sluice errors\" says what held rows wait for, and \"sluice quarantine list\" shows them.");
    }
    if (has(RunStatus.REJECTED)) {
      out.line("A rejected file is in data/rejected, with its reason beside it.");
    }
    if (has(RunStatus.FAILED)) {
      out.line(
          "What has failed stays pending, and the next start tries it again. See \"sluice runs\".");
    }
  }

  private boolean has(RunStatus status) {
    return runTotals.firstIncidents().stream().anyMatch(incident -> incident.status() == status);
  }
}
