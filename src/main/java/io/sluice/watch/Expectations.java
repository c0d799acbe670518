package io.sluice.watch;

import io.sluice.process.Definition;
import io.sluice.process.FileIntake;
import io.sluice.run.Cause;
import io.sluice.run.Firings;
import io.sluice.run.InboxNames;
import io.sluice.run.Installation;
import io.sluice.run.RunListener;
import io.sluice.run.RunReport;
import io.sluice.store.Session;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.BinaryOperator;

/** Looks for the files that are expected: at each firing, after each file, and now and then. */
final class Expectations implements Chore, RunListener {
  private static final Duration ANYWAY = Duration.ofSeconds(10);

  private final Installation installation;
  private final List<Expectation> all = new ArrayList<>();
  private volatile boolean fileCame;
  private Instant nextLook = Instant.MIN;

  Expectations(Installation installation) {
    this.installation = installation;
    for (Definition definition : installation.processes().definitions().all()) {
      for (FileIntake intake : definition.intakes()) {
        intake.expect().ifPresent(due -> all.add(new Expectation(definition.name(), intake, due)));
      }
    }
  }

  boolean hasAny() {
    return !all.isEmpty();
  }

  /** Forgets what is no longer expected, and closes its error. */
  void register(Session session) {
    record Stored(String process, String pattern) {}
    List<Stored> gone =
        session.list(
            "select process, pattern from sluice_expectation",
            row -> new Stored(row.getString(1), row.getString(2)));
    all.forEach(expected -> gone.remove(new Stored(expected.process(), expected.pattern())));
    for (Stored old : gone) {
      Expectation.close(session, old.process(), old.pattern(), installation.clock().instant());
      session.update(
          "delete from sluice_expectation where process = ? and pattern = ?",
          old.process(),
          old.pattern());
    }
  }

  @Override
  public void finished(RunReport run) {
    if (run.cause() == Cause.FILE) {
      fileCame = true;
    }
  }

  @Override
  public String name() {
    return "expectations";
  }

  @Override
  public boolean isDue(Session session, boolean last) {
    return last || fileCame || !installation.clock().instant().isBefore(nextLook);
  }

  @Override
  public void work(Session session) {
    fileCame = false;
    Instant now = installation.clock().instant();
    // First the inbox and then the runs, or a file that moves from one to the other is missed.
    List<String> inbox = inbox();
    InboxNames names = new InboxNames(installation.processes().definitions());
    List<FileIntake> waiting = new ArrayList<>();
    for (String name : inbox) {
      if (names.meaningOf(name) instanceof InboxNames.Data data
          && data.intake().markerOf(name).stream()
              .allMatch(marker -> inbox.stream().anyMatch(marker::equalsIgnoreCase))) {
        waiting.add(data.intake());
      }
    }
    all.forEach(expected -> expected.judge(session, waiting.contains(expected.intake()), now));
    session.commit();
    nextLook =
        all.stream()
            .flatMap(expected -> Firings.next(expected.schedule(), now).stream())
            .reduce(now.plus(ANYWAY), BinaryOperator.minBy(Comparator.naturalOrder()));
  }

  /** One that cannot be read has no files. */
  private List<String> inbox() {
    String[] names = installation.processes().settings().inbox().toFile().list();
    return names == null ? List.of() : List.of(names);
  }
}
