package io.sluice.run;

import io.sluice.process.Settings;
import io.sluice.store.Digests;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.Optional;

/**
 * A file that may be the rest of the one before it under its name, which ended in mid-line: a
 * sender that opens its file anew for each part finds it gone, and makes another.
 */
public final class Remainder {
  private final Run run;
  private final DataFile rest;
  private final Path start;
  private final Deliveries.Loaded earlier;

  private Remainder(Run run, DataFile rest, Path start, Deliveries.Loaded earlier) {
    this.run = run;
    this.rest = rest;
    this.start = start;
    this.earlier = earlier;
  }

  /** Empty unless it is in the inbox, and the archive still has such a file as it was. */
  public static Optional<Remainder> of(Run run, Settings settings) {
    DataFile file = run.origin().file();
    if (file == null || run.setting().rehearsal() || !file.path().startsWith(settings.inbox())) {
      return Optional.empty();
    }
    return Deliveries.lastLoaded(run.session(), run.process(), file.name())
        .filter(last -> last.end().inMidLine())
        .flatMap(
            last ->
                ArchivedFiles.find(run.session(), settings.home(), last.id())
                    .filter(
                        path ->
                            FileEnd.of(path, path.toFile().length())
                                .equals(Optional.of(last.end())))
                    .map(path -> new Remainder(run, file, path, last)));
  }

  /** Both parts as one delivery, with the number of records that the first has. */
  public Delivery joined() {
    return new Delivery(
        earlier.id(),
        rest.name(),
        earlier.records(),
        null,
        false,
        () ->
            new SequenceInputStream(
                Files.newInputStream(start), Files.newInputStream(rest.path())));
  }

  /**
   * Puts both parts in the place of the rest, and returns the end of the run, which has nothing to
   * do.
   */
  public RunException join() throws IOException {
    Path partial = rest.path().resolveSibling("." + Digests.of(rest.name()) + ".part");
    try (InputStream whole = joined().content().open()) {
      Files.copy(whole, partial, StandardCopyOption.REPLACE_EXISTING);
    }
    try (FileChannel written = FileChannel.open(partial, StandardOpenOption.WRITE)) {
      written.force(true);
    }
    if (!rest.isUnchanged()) {
      Files.delete(partial);
      return RunException.skipped("the file changed while it was read, and will be taken anew");
    }
    Files.move(partial, rest.path(), StandardCopyOption.ATOMIC_MOVE);
    run.session().rollback();
    Deliveries.restamp(run.session(), earlier.id(), null);
    run.session().commit();
    return RunException.skipped(
        "it is the rest of the file that came before, and will be taken together with that");
  }
}
