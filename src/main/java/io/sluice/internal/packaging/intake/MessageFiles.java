package io.sluice.internal.packaging.intake;

import io.sluice.internal.format.Limits;
import io.sluice.internal.format.json.JsonTexts;
import io.sluice.internal.packaging.definition.PackageDefinition;
import io.sluice.internal.packaging.definition.PackageDefinition.Interface;
import io.sluice.internal.packaging.definition.PackageDefinition.Mode;
import io.sluice.internal.packaging.message.MessageParser;
import io.sluice.internal.run.pipeline.Run;
import io.sluice.internal.run.pipeline.Staging;
import io.sluice.internal.run.state.RunException;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Objects;

/**
 * How a process reads the files of its interfaces.
 *
 * @param chunkRows the most messages that commit together
 */
public record MessageFiles(
    PackageDefinition definition, MessageParser parser, Limits limits, int chunkRows) {

  /**
   * Reads the file of a run to its end, which checks its shape, and makes it the run's delivery.
   */
  void stage(Run run) {
    if (definition.mode() == Mode.UNRECORDED) {
      // Each message commits by itself, so even a small file must be there to go on from.
      Staging.storeFile(run, this::count);
    } else {
      Staging.stageFile(run, this::count);
    }
  }

  private long count(InputStream in, String fileName) throws IOException {
    try (JsonTexts texts = open(in, fileName)) {
      long count = 0;
      while (texts.next() != null) {
        count++;
      }
      return count;
    }
  }

  JsonTexts open(InputStream in, String fileName) throws IOException {
    return JsonTexts.open(in, fileName, interfaceOf(fileName).layout(), limits);
  }

  /**
   * A file that has not come through the inbox may have any name, if only one interface has files.
   */
  Interface interfaceOf(String fileName) {
    List<Interface> withFiles =
        definition.interfaces().stream().filter(it -> it.files() != null).toList();
    return withFiles.stream()
        .filter(it -> withFiles.size() == 1 || Objects.requireNonNull(it.files()).matches(fileName))
        .findFirst()
        .orElseThrow(() -> RunException.rejected("its name fits the file.match of no interface"));
  }
}
