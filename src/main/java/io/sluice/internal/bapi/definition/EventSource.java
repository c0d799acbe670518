package io.sluice.internal.bapi.definition;

import io.sluice.internal.format.FileLayout;
import io.sluice.internal.format.Format;
import io.sluice.internal.process.FileIntake;
import java.nio.charset.Charset;
import org.jspecify.annotations.Nullable;

/** Where the events of a process are. */
public sealed interface EventSource {
  record InDatabase(FromClause from) implements EventSource {}

  /** Without a format, a file's name decides. */
  record InFiles(FileIntake intake, @Nullable Format format, Charset charset)
      implements EventSource {

    public FileLayout layoutOf(String fileName) {
      Format byName = fileName.matches("(?is).*\\.json(\\.gz)?") ? Format.JSON : Format.JSONL;
      return new FileLayout(
          format == null ? byName : format, charset, true, null, true, null, null);
    }
  }
}
