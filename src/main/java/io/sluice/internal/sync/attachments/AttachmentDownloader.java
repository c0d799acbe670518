package io.sluice.internal.sync.attachments;

import io.sluice.internal.format.value.BadValueException;
import io.sluice.internal.format.value.Cell;
import io.sluice.internal.format.value.ValueReader;
import io.sluice.internal.format.value.ValueSpec;
import io.sluice.internal.process.settings.SettingKeys;
import io.sluice.internal.process.settings.Settings;
import io.sluice.internal.store.metadata.ColumnType;
import io.sluice.internal.sync.domino.AttachedFile;
import io.sluice.internal.sync.domino.DominoClient;
import io.sluice.internal.sync.domino.DominoException;
import io.sluice.internal.sync.domino.SpoolFile;
import io.sluice.internal.sync.domino.SpooledResponse;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.ClosedChannelException;
import java.security.DigestInputStream;
import java.security.MessageDigest;
import org.jspecify.annotations.Nullable;

/** Downloads files into the temporary folder, and checks that each reply really is the file. */
final class AttachmentDownloader implements AutoCloseable {
  private final DominoClient domino;
  private final int maxBytes;
  private @Nullable SpoolFile spool;
  private boolean closed;

  AttachmentDownloader(DominoClient domino, Settings settings) {
    this.domino = domino;
    maxBytes = settings.get(SettingKeys.ATTACHMENT_LIMIT);
  }

  SpoolFile.Slice fetch(String unid, AttachedFile file, MessageDigest digest)
      throws IOException, BadValueException {
    String name = file.name();
    ValueReader.of(ValueSpec.of(ColumnType.TEXT)).read(Cell.text(name));
    if (name.matches("\\.{0,2}")) {
      throw new BadValueException("no address can have that name");
    }
    try (SpooledResponse reply = domino.download(unid, name, maxBytes)) {
      SpoolFile.Slice content =
          spool().append(new DigestInputStream(reply.open(0), digest), maxBytes + 1L);
      requireTheFile(file, reply, content.length());
      if (content.length() > maxBytes) {
        throw new BadValueException("it is larger than sluice.limits.attachment");
      }
      if (file.size() == null && !reply.hasContentLength()) {
        requireSameLength(unid, name, content.length());
      }
      return content;
    }
  }

  /**
   * If no length is known for a file, only a second download can show that the first ended early.
   */
  private void requireSameLength(String unid, String name, long length) throws IOException {
    try (SpooledResponse again = domino.download(unid, name, maxBytes)) {
      if (again.open(0).transferTo(OutputStream.nullOutputStream()) != length) {
        throw DominoException.ofWrongFile(
            "Domino's replies to " + again.call() + " differ in length");
      }
    }
  }

  /** A reply may end early without an error, or be the web page of a proxy. */
  private void requireTheFile(AttachedFile file, SpooledResponse reply, long length) {
    Long size = file.size();
    if (size != null && length != Math.min(size, maxBytes + 1L)) {
      throw DominoException.ofWrongFile(
          "Domino's reply to %s does not have the %d bytes that it lists for the file"
              .formatted(reply.call(), size));
    }
    if (size == null && reply.isHtml() && !file.name().matches("(?is).*\\.[sx]?html?")) {
      throw DominoException.ofWrongFile(
          "Domino's reply to " + reply.call() + " is a web page, and not the file");
    }
  }

  private synchronized SpoolFile spool() throws ClosedChannelException {
    if (closed) {
      throw new ClosedChannelException();
    }
    spool = spool == null ? new SpoolFile() : spool;
    return spool;
  }

  /** Another thread may call this while a file is being fetched, which then fails. */
  @Override
  public synchronized void close() {
    closed = true;
    deleteFiles();
  }

  /** Deletes the files that were downloaded so far. Further ones may follow. */
  synchronized void deleteFiles() {
    if (spool != null) {
      spool.close();
      spool = null;
    }
  }
}
