package io.sluice.internal.process.reader;

import io.sluice.internal.process.FileIntake;
import io.sluice.internal.process.MarkerPattern;
import io.sluice.internal.process.Schedule;
import io.sluice.internal.process.key.Section;
import io.sluice.internal.process.key.Value;
import io.sluice.internal.process.problem.Located;
import io.sluice.internal.process.value.Glob;
import io.sluice.internal.process.value.Scalars;
import java.util.Locale;
import java.util.Optional;

/**
 * Reads {@code match}, {@code ready}, {@code marker} and {@code expect}, for every kind that takes
 * files.
 */
public final class IntakeReader {
  private static final String OK = ".ok";

  private IntakeReader() {}

  public static Optional<FileIntake> read(Section file) {
    Optional<Located> match = file.require("match").located(IntakeReader::checkedGlob);
    String marker = marker(file).orElse(null);
    Schedule expect =
        file.get("expect")
            .as(ScheduleReader::cron)
            .map(cron -> new Schedule(cron, file.zone()))
            .orElse(null);
    Optional<FileIntake> intake = match.map(glob -> new FileIntake(glob, marker, expect));
    intake.ifPresent(read -> refuseOkFileAsMarker(read, file));
    return intake;
  }

  private static Optional<String> marker(Section file) {
    Value marker = file.get("marker");
    Optional<String> ready = file.get("ready").oneOf("stable", "marker");
    if (ready.equals(Optional.of("stable"))) {
      marker.refuse("marker contradicts \"ready: stable\"");
    }
    return marker
        .as(IntakeReader::checkedMarker)
        .or(() -> ready.filter("marker"::equals).map(unused -> MarkerPattern.DEFAULT));
  }

  /** Applied to the glob itself, the pattern gives a plain name just where that name is certain. */
  private static void refuseOkFileAsMarker(FileIntake intake, Section file) {
    String name = intake.markerOf(intake.match().text()).orElse("");
    if (isOkFile(name)) {
      file.roster()
          .find(name.substring(0, name.length() - OK.length()))
          .map(process -> "\"%s\" starts the process \"%s\"".formatted(name, process.name()))
          .ifPresent(fact -> file.get("marker").report(fact + ", so it cannot be a marker"));
    }
  }

  private static String checkedGlob(String text) {
    if (text.contains("/") || text.contains("\\")) {
      throw Scalars.refusal(text, "a pattern of names in the inbox, such as \"orders*.csv\"");
    }
    if (isOkFile(text)) {
      throw new IllegalArgumentException("an ok file is never data");
    }
    return new Glob(text).toString();
  }

  private static String checkedMarker(String text) {
    return new MarkerPattern(text).toString();
  }

  private static boolean isOkFile(String name) {
    return name.toLowerCase(Locale.ROOT).endsWith(OK);
  }
}
