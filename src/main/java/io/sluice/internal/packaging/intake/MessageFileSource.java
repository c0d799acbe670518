package io.sluice.internal.packaging.intake;

import io.sluice.internal.format.json.JsonTexts;
import io.sluice.internal.run.pipeline.ChunkLimit;
import io.sluice.internal.run.pipeline.Source;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.io.IOUtils;

/**
 * The texts of a file's messages, a chunk at a time. It adds each to the digests of the file.
 *
 * @param alreadyRecorded how many to pass over, since a run before this one has recorded them
 */
record MessageFileSource(
    JsonTexts texts, MessageFileDigests digests, long alreadyRecorded, int chunkRows)
    implements Source<JsonTexts.Text> {

  @Override
  public List<JsonTexts.Text> next() {
    List<JsonTexts.Text> chunk = new ArrayList<>();
    ChunkLimit limit = new ChunkLimit(chunkRows);
    try {
      for (JsonTexts.Text text; !limit.isFull() && (text = texts.next()) != null; ) {
        digests.add(text.text());
        if (digests.messages() > alreadyRecorded) {
          chunk.add(text);
          limit.take(text.text().length(), 1);
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return chunk;
  }

  @Override
  public void close() {
    IOUtils.closeQuietly(texts);
  }
}
