package io.sluice.internal.bapi.definition;

import io.sluice.internal.format.FileLayout;
import io.sluice.internal.format.Format;
import io.sluice.internal.process.FileIntake;
import java.nio.charset.Charset;
import org.jspecify.annotations.Nullable;

/** Where the events of a process come from: the database, or files. */
public sealed interface EventSource {
  /** Events in a table or a select. A table may get triggers that log its new keys. */
  record InDatabase(FromClause from, boolean allowsTriggers) implements EventSource {}

  /** Events in JSON files. Without a format, each file's name decides it. */
  record InFiles(FileIntake intake, @Nullable Format format, Charset charset)
      implements EventSource {

    public FileLayout layoutOf(String fileName) {
      Format byName = fileName.matches("(?is).*\\.json(\\.gz)?") ? Format.JSON : Format.JSONL;
      return new FileLayout(
          format == null ? byName : format, charset, true, null, true, null, null);
    }
  }
}
