package io.sluice.internal.guard.message;

import io.sluice.internal.guard.model.GuardedRoute;
import io.sluice.internal.run.inbox.RemovedFiles.Grown;
import io.sluice.internal.store.Session;
import io.sluice.internal.support.Digests;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.apache.camel.component.file.FileEndpoint;
import org.apache.commons.io.input.BoundedInputStream;

/**
 * Keeps the {@link TakenRecords} of a file when another of its name runs, since the first one's
 * sender may only have stalled. They wait under the name's digest and their {@link FilePrefix}.
 */
public final class ReplacedFiles {
  private static final String OF_FILE = " where name_digest = ? and process = ?";

  private ReplacedFiles() {}

  static void putAside(Session session, String process, String name, String prefix) {
    rename(session, process, name, name + " " + prefix);
  }

  /** Makes the records of a grown file those of its name again. */
  public static void recall(GuardedRoute route, Grown file) {
    FileEndpoint files = (FileEndpoint) route.route().getEndpoint();
    Path folder = files.isFlatten() ? file.place().resolveSibling("") : files.getFile().toPath();
    String name = Digests.of(folder.relativize(file.place()).toString());
    String own = prefixOf(file);
    String process = route.name();
    try (Session session = route.database().session()) {
      Optional<String> current =
          session.first(
              "select coalesce(stem, 'unfinished') from sluice_taken"
                  + OF_FILE
                  + " order by n desc",
              row -> row.getString(1),
              name,
              process);
      if (!current.equals(Optional.of(own))
          && session.exists("select 1 from sluice_taken" + OF_FILE, name + " " + own, process)) {
        current.ifPresent(other -> putAside(session, process, name, other));
        rename(session, process, name + " " + own, name);
        session.commitDurably();
      }
    }
  }

  private static String prefixOf(Grown file) {
    try {
      return FilePrefix.of(
              () ->
                  BoundedInputStream.builder()
                      .setInputStream(Files.newInputStream(file.kept()))
                      .setMaxCount(file.bytes())
                      .get())
          .text();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static void rename(Session session, String process, String from, String to) {
    session.update("delete from sluice_taken" + OF_FILE, to, process);
    session.update("update sluice_taken set name_digest = ?" + OF_FILE, to, from, process);
  }
}
