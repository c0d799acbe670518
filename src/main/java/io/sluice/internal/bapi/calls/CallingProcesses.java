package io.sluice.internal.bapi.calls;

import io.sluice.internal.bapi.definition.BapiDefinition;
import io.sluice.internal.process.ProcessDefinition;
import io.sluice.internal.process.Processes;
import io.sluice.internal.process.problem.Located;
import io.sluice.internal.process.problem.Problems;
import io.sluice.internal.run.state.RunException;
import io.sluice.internal.store.Session;
import java.util.HashSet;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/**
 * The table {@code sluice_caller}, which has the function and the key of each process that has made
 * calls or was baselined.
 */
public final class CallingProcesses {
  /** Stored in place of a function's name while a baseline is being recorded. */
  private static final String BASELINING = "";

  private CallingProcesses() {}

  public static void beginBaseline(Session session, BapiDefinition definition) {
    session.update(
        "insert into sluice_caller values (?, ?, ?, false)",
        definition.name(),
        BASELINING,
        keyOf(definition));
  }

  public static void endBaseline(Session session, BapiDefinition definition) {
    session.update(
        "delete from sluice_caller where process = ? and function_name = ?",
        definition.name(),
        BASELINING);
    register(session, definition);
  }

  /**
   * Fails the run if a baseline was interrupted, since it would post the events that are not yet
   * recorded.
   */
  public static void requireCompleteBaseline(Session session, String process) {
    String marks = "select count(*) from sluice_caller where process = ? and function_name = ?";
    if (session.number(marks, process, BASELINING) > 0) {
      throw RunException.failed(
          "its baseline was cut short. Run \"sluice calls baseline %s\" again.".formatted(process));
    }
  }

  public static boolean isKnown(Session session, String process) {
    return session.number("select count(*) from sluice_caller where process = ?", process) > 0;
  }

  /**
   * Stores the process's function and key. To be called in the transaction of a run's first call.
   */
  public static void register(Session session, BapiDefinition definition) {
    String name = definition.name();
    String key = keyOf(definition);
    session.update("update sluice_caller set key_columns = ? where process = ?", key, name);
    String known = "select count(*) from sluice_caller where process = ? and function_name = ?";
    if (session.number(known, name, definition.function()) == 0) {
      session.update(
          "insert into sluice_caller values (?, ?, ?, false)", name, definition.function(), key);
    }
  }

  public static boolean needsPing(Session session, String process) {
    return session.number(
            "select count(*) from sluice_caller where process = ? and needs_ping", process)
        > 0;
  }

  public static void setNeedsPing(Session session, String process, boolean needs) {
    session.update("update sluice_caller set needs_ping = ? where process = ?", needs, process);
  }

  /**
   * Reports a problem if posted events would look new to the process, because it was renamed or its
   * key has changed.
   */
  public static void checkPostedEventsAreKnown(
      Session session, BapiDefinition definition, Processes processes, Problems problems) {
    String name = definition.name();
    Located formerly = definition.basics().formerly();
    String self = formerly != null && isKnown(session, formerly.text()) ? formerly.text() : name;
    String baseline =
        "run \"sluice calls baseline "
            + name
            + "\" to record the existing events without posting them";
    Optional<String> key =
        session.find(
            "select key_columns from sluice_caller where process = ?",
            row -> row.getString(1),
            self);
    if (key.isPresent() && !key.get().equals(keyOf(definition)) && hasPosted(session, self)) {
      problems.add(
          definition.key().get(0).place(),
          "events were recorded by the key [%s], and by another they would all be posted again. Put it back, or %s."
              .formatted(key.get(), baseline));
    } else if (key.isEmpty()) {
      removedCallerOf(session, definition.function(), processes)
          .ifPresent(
              old ->
                  problems.add(
                      definition.basics().place(),
                      "\"%s\" has posted %s and is gone, so \"%s\" might post its events again. If it was renamed, add \"formerly: %s\". Otherwise %s."
                          .formatted(old, definition.function(), name, old, baseline)));
    }
  }

  private static Optional<String> removedCallerOf(
      Session session, String function, Processes processes) {
    Set<String> accountedFor = new HashSet<>(processes.disabled());
    for (ProcessDefinition other : processes.all()) {
      accountedFor.add(other.name());
      accountedFor.add(Objects.toString(other.basics().formerly(), ""));
    }
    return session
        .list(
            "select process from sluice_caller where function_name = ? order by 1",
            row -> row.getString(1),
            function)
        .stream()
        .filter(
            process ->
                processes.isWhole()
                    && !accountedFor.contains(process)
                    && hasPosted(session, process))
        .findFirst();
  }

  private static boolean hasPosted(Session session, String process) {
    String sql =
        "select 1 from sluice_call where process = ? and status not in ('refused', 'unposted')";
    return session.exists(sql, process);
  }

  private static String keyOf(BapiDefinition definition) {
    return String.join(", ", definition.keyNames()).toLowerCase(Locale.ROOT);
  }
}
