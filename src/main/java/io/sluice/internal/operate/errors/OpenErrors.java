package io.sluice.internal.operate.errors;

import io.sluice.internal.operate.control.ProcessNames;
import io.sluice.internal.operate.listing.Listing;
import io.sluice.internal.operate.listing.Shape;
import io.sluice.internal.process.settings.Home;
import io.sluice.internal.store.Database;
import io.sluice.internal.store.Session;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The overview of what is held, and of what it waits for. */
public final class OpenErrors {
  public static final Shape<ByCode> BY_CODE =
      Shape.<ByCode>of()
          .with("process", ByCode::process)
          .with("code", ByCode::code)
          .with("open_rows", ByCode::openRows)
          .with("first_seen", ByCode::firstSeen)
          .with("last_seen", ByCode::lastSeen)
          .with("waits_for", ByCode::waitsFor);
  public static final Shape<ByValue> BY_VALUE =
      Shape.<ByValue>of()
          .with("process", ByValue::process)
          .with("code", ByValue::code)
          .with("missing_value", ByValue::value)
          .with("open_rows", ByValue::openRows)
          .with("would_release", ByValue::wouldRelease)
          .with("waits_for", ByValue::waitsFor);

  private final Database database;
  private final ProcessNames names;

  /** A row of the view {@code sluice_open_errors}. */
  public record ByCode(
      String process,
      String code,
      long openRows,
      Instant firstSeen,
      Instant lastSeen,
      String waitsFor) {}

  /**
   * A value that a reference lacks, and how many records it holds up.
   *
   * @param wouldRelease those of them that have no other open error
   */
  public record ByValue(
      String process,
      String code,
      String value,
      long openRows,
      long wouldRelease,
      @Nullable String waitsFor) {
    static final Comparator<ByValue> BY_ROWS =
        Comparator.comparingLong(ByValue::openRows)
            .reversed()
            .thenComparing(ByValue::process)
            .thenComparing(ByValue::code)
            .thenComparing(ByValue::value);
    static final Comparator<ByValue> BY_RELEASE =
        Comparator.comparingLong(ByValue::wouldRelease).reversed().thenComparing(BY_ROWS);
  }

  public OpenErrors(Home home, Database database) {
    this.database = database;
    names = new ProcessNames(home, database);
  }

  public Listing<ByCode> byCode(@Nullable String process, @Nullable String code) {
    return Listing.of(
        chosen(process).stream()
            .flatMap(name -> new ErrorScan(database, name, any -> {}).byCode().stream())
            .filter(error -> code == null || code.equals(error.code()))
            .toList());
  }

  /** Those that hold the most come first. */
  public Listing<ByValue> byValue(@Nullable String process, @Nullable String code) {
    List<String> processes = chosen(process);
    return (limit, visitor) -> {
      try (MissingValues values = new MissingValues()) {
        Consumer<ErrorScan.Lack> fitting =
            lack -> {
              if (code == null || code.equals(lack.code())) {
                values.add(lack);
              }
            };
        processes.forEach(name -> values.describe(new ErrorScan(database, name, fitting).byCode()));
        values.byRows(limit, visitor);
      }
    };
  }

  private List<String> chosen(@Nullable String process) {
    names.require(process);
    if (process != null) {
      return List.of(process);
    }
    try (Session session = database.session()) {
      return ProcessNames.stored(session);
    }
  }
}
