package io.sluice.internal.operate.access;

import io.sluice.internal.guard.execution.StepFailure;
import io.sluice.internal.packaging.receiver.ReceiverEndpoint;
import io.sluice.internal.quarantine.record.RecordError;
import io.sluice.internal.run.delivery.DeliveryReport;
import io.sluice.internal.run.delivery.DeliveryStatus;
import io.sluice.internal.run.kind.TraceEvent;
import io.sluice.internal.run.state.OpenRejection;
import io.sluice.internal.run.state.RunReport;
import io.sluice.internal.run.state.RunStatus;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Takes out of the texts of errors what may belong to other processes: their names, their tables,
 * SQL that reads tables, the database's own words, and the number of their calls in the message of
 * an undo. It is never applied to data.
 *
 * <p>Foreign words are found by where they stand, never by what they say: in the whole message of a
 * failure, in a log, and after the phrases of {@link #QUOTATION}.
 */
public record Redaction(AccessScope scope) {
  private static final String REFUSED = "REFUSED_BY_DATABASE";
  private static final String OTHER_TABLE = "a reference table";

  /** The errors whose whole message is that of a database, a step or an endpoint. */
  private static final Set<String> QUOTING =
      Set.of(REFUSED, StepFailure.CODE, ReceiverEndpoint.DELIVERY_FAILED);

  /** Sluice's phrases that lead to foreign words. A message that quotes any must use one. */
  private static final Pattern QUOTATION =
      Pattern.compile(
          "(?:%s|cannot be (?:evaluated|derived)|[Tt]he database refuses [^:]*+|the endpoint failed): |(?<ignored>ignored (?:that|\\d+ failures; at first) )"
              .formatted(String.join("|", QUOTING)));

  /** A line's number, or an error's code. */
  private static final Pattern LEAD = Pattern.compile("(?:line \\d+: |[A-Z][A-Z0-9_]*+: )*+");

  private static final Pattern NEXT_ERROR = Pattern.compile("; (?=[A-Z][A-Z0-9_]*+: )");
  private static final Pattern QUERY = Pattern.compile("(?i)\\b(?:select|table)\\b");
  private static final Pattern FAILED = Pattern.compile(" cannot be (?:evaluated|derived): ");
  private static final Pattern WHERE =
      Pattern.compile(
          "(?s)^(.*? has (?:no|more than one) row with .*?) where .*?( that is valid at .*)?$");
  private static final Pattern CHANGE = Pattern.compile("(?<=a change in )\\S++(?: or \\S++)*+");
  private static final Pattern TABLE =
      Pattern.compile(
          "(?<!\\S)\\S++(?= has (?:no|more than one) row with )|(?<=a matching row in )\\S++");
  private static final Pattern PROCESS =
      Pattern.compile(
          "(?<!\\S)\\S++(?= has not loaded a row with | holds a newer version of the row with )|(?<=its parent in |, or a run of )[^\\s,]++");

  private static final Pattern CALLS =
      Pattern.compile("; \\d+ BAPI call\\(s\\) were made from its rows, and stay$");

  public String of(String text) {
    return scope.isAll() ? text : withoutQuotation(text, this::ownWords);
  }

  /** For a text that names nothing of other processes, but may quote a failure. */
  public String withoutQuotation(String text) {
    return scope.isAll() ? text : withoutQuotation(text, own -> own);
  }

  private static String withoutQuotation(String text, UnaryOperator<String> ownWords) {
    Matcher lead = QUOTATION.matcher(text);
    if (!lead.find()) {
      return ownWords.apply(text);
    }
    return ownWords.apply(text.substring(0, lead.end()))
        + (lead.group("ignored") == null ? "" : "a step failed: ")
        + DatabaseReasons.summaryOf(text.substring(lead.end()));
  }

  /** For the message of a failure, any part of which may be foreign. */
  public String ofFailure(String reason) {
    return scope.isAll() ? reason : DatabaseReasons.summaryOf(reason);
  }

  /** For the message of a run that has that status. */
  public @Nullable String of(RunStatus status, @Nullable String message) {
    if (message == null) {
      return null;
    }
    return switch (status) {
      case DONE, SKIPPED, REJECTED -> of(message);
      case FAILED, RUNNING -> ofFailure(message);
    };
  }

  /** A run's log keeps the failures of its earlier attempts, over any number of lines. */
  public List<String> ofLog(String log) {
    return scope.isAll() || log.isEmpty()
        ? log.lines().toList()
        : List.of("An account for all processes can see the log.");
  }

  private String ownWords(String text) {
    Matcher lead = LEAD.matcher(text);
    int start = lead.lookingAt() ? lead.end() : 0;
    return text.substring(0, start) + withoutNames(withoutSql(text.substring(start)));
  }

  private String withoutSql(String text) {
    Matcher failed = FAILED.matcher(text);
    if (failed.find()) {
      return shown(text.substring(0, failed.start())) + failed.group();
    }
    Matcher where = WHERE.matcher(text);
    if (text.contains(" where ") && where.matches()) {
      return where.replaceFirst("$1 that meets the rule's condition$2");
    }
    int verdict = text.lastIndexOf(" is false");
    if (verdict >= 0 && QUERY.matcher(text).region(0, verdict).find()) {
      return shown(text.substring(0, verdict)) + text.substring(verdict);
    } else if (text.startsWith("a row for which ") && QUERY.matcher(text).find()) {
      return "a row for which the rule holds";
    }
    return namesHiddenTable(text) ? DatabaseReasons.summaryOf(text) : text;
  }

  private static String shown(String sql) {
    return QUERY.matcher(sql).find() ? "an expression that reads a table" : sql;
  }

  private boolean namesHiddenTable(String text) {
    return DatabaseReasons.tablesIn(text).stream().anyMatch(scope::hidesTable);
  }

  private String withoutNames(String text) {
    String changes =
        CHANGE
            .matcher(CALLS.matcher(text).replaceFirst(""))
            .replaceAll(
                tables ->
                    Stream.of(tables.group().split(" or ", -1))
                        .map(it -> scope.includes(it) ? Matcher.quoteReplacement(it) : OTHER_TABLE)
                        .distinct()
                        .collect(Collectors.joining(" or ")));
    return replace(PROCESS, replace(TABLE, changes, OTHER_TABLE), "another process");
  }

  public @Nullable String ofOptional(@Nullable String text) {
    return text == null ? null : of(text);
  }

  public RecordError of(RecordError error) {
    if (scope.isAll()) {
      return error;
    }
    String place = error.place();
    // A refusal that names a column is in Sluice's words.
    String message =
        QUOTING.contains(error.code()) && !(error.code().equals(REFUSED) && place != null)
            ? ofFailure(error.message())
            : of(error.message());
    return new RecordError(
        error.code(),
        place != null && namesHiddenTable(place) ? null : place,
        message,
        error.missingValue());
  }

  public RunReport of(RunReport run) {
    return new RunReport(
        run.id(),
        run.process(),
        run.cause(),
        run.source(),
        run.status(),
        run.counts(),
        run.startedAt(),
        run.finishedAt(),
        of(run.status(), run.message()));
  }

  public DeliveryReport of(DeliveryReport it) {
    return new DeliveryReport(
        it.id(),
        it.process(),
        it.source(),
        it.digest(),
        it.archived(),
        it.orderValue(),
        it.place(),
        it.late(),
        it.status(),
        it.counts(),
        it.run(),
        it.finishedAt(),
        it.undoneAt(),
        it.status() == DeliveryStatus.RUNNING
            ? of(RunStatus.RUNNING, it.message())
            : ofOptional(it.message()));
  }

  public OpenRejection of(OpenRejection it) {
    return new OpenRejection(
        it.id(),
        it.process(),
        it.source(),
        it.run(),
        it.rejectedAt(),
        ofOptional(it.message()),
        it.isDelivery());
  }

  public TraceEvent of(TraceEvent it) {
    return new TraceEvent(
        it.at(),
        it.event(),
        it.delivery(),
        it.source(),
        it.line(),
        it.before(),
        it.after(),
        it.record(),
        it.actor(),
        it.detail() == null || scope.isAll()
            ? it.detail()
            : withoutQuotation(
                it.detail(),
                own ->
                    NEXT_ERROR
                        .splitAsStream(own)
                        .map(this::ownWords)
                        .collect(Collectors.joining("; "))));
  }

  private String replace(Pattern names, String text, String other) {
    return names.matcher(text).replaceAll(name -> scope.includes(name.group()) ? "$0" : other);
  }
}
