package io.sluice.internal.draft;

import io.sluice.internal.format.Limits;
import io.sluice.internal.format.UnreadableFileException;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;

/** Writes the {@code load} process for a sample file. */
public final class Draft {
  private Draft() {}

  /** The process for a file in UTF-8, or in what its byte-order mark says. */
  public static String of(Path file, Limits limits, List<ReferenceColumn> references)
      throws IOException {
    return of(file, StandardCharsets.UTF_8, limits, references);
  }

  /**
   * The YAML text of a process that loads this file. What the file leaves open stays text, and a
   * comment says why. The whole file is read, in bounded memory.
   *
   * @throws UnreadableFileException if no process could load the file
   */
  public static String of(
      Path file, Charset charset, Limits limits, List<ReferenceColumn> references)
      throws IOException {
    try {
      SampleProfile profile = SampleProfile.of(file, charset, limits);
      var writer = new DraftWriter(profile, references);
      return writer.yaml(new TrialRead(file, profile.layout(), limits).refusals(writer.fields()));
    } catch (UnreadableFileException e) {
      String message = String.valueOf(e.getMessage());
      throw new UnreadableFileException(message.replace("set file.charset", "set --charset"), e);
    }
  }
}
