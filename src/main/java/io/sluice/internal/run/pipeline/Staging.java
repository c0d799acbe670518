package io.sluice.internal.run.pipeline;

import io.sluice.internal.format.UnreadableFileException;
import io.sluice.internal.run.delivery.BlockReader;
import io.sluice.internal.run.delivery.BlockWriter;
import io.sluice.internal.run.delivery.DataFile;
import io.sluice.internal.run.delivery.Delivery;
import io.sluice.internal.run.delivery.DeliveryWriter;
import io.sluice.internal.run.state.RunException;
import io.sluice.internal.run.state.Triggers;
import io.sluice.internal.support.Digests;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.security.DigestOutputStream;
import java.security.MessageDigest;
import java.util.HexFormat;
import java.util.Objects;
import java.util.Optional;
import org.apache.commons.io.input.CloseShieldInputStream;
import org.apache.commons.io.input.TeeInputStream;
import org.jspecify.annotations.Nullable;

/** Gives a run its delivery: reads it once, checks its shape, and makes it durable. */
public final class Staging {
  private Staging() {}

  /** Reads a file to its end and counts its records. */
  @FunctionalInterface
  public interface ShapeCheck {
    long count(InputStream in, String fileName) throws IOException;
  }

  /** Writes the records of a source that is no file. */
  @FunctionalInterface
  public interface Extraction {
    Extracted writeTo(OutputStream out) throws IOException;
  }

  /** How many records were written, and how far that has read the source. */
  public record Extracted(long records, @Nullable String readThrough) {}

  /**
   * What is stored is what was checked, whatever happens to the file meanwhile. The check must not
   * use the run's session, in which another thread may be storing the file.
   */
  public static void stageFile(Run run, ShapeCheck check) {
    stage(run, extractionOfFile(run, check, true), false);
  }

  /**
   * Stores even a small file, for a run that cannot be one transaction. The check may use the run's
   * session.
   */
  public static void storeFile(Run run, ShapeCheck check) {
    stage(run, extractionOfFile(run, check, false), true);
  }

  private static Extraction extractionOfFile(Run run, ShapeCheck check, boolean readsAhead) {
    DataFile file = Objects.requireNonNull(run.origin().file());
    return out -> new Extracted(read(file, check, out, readsAhead), null);
  }

  private static long read(DataFile file, ShapeCheck check, OutputStream copy, boolean readsAhead)
      throws IOException {
    try (InputStream copied = new TeeInputStream(Files.newInputStream(file.path()), copy);
        InputStream in = readsAhead && file.isLarge() ? new ReadAheadStream(copied) : copied) {
      long records = check.count(CloseShieldInputStream.wrap(in), file.name());
      in.transferTo(OutputStream.nullOutputStream());
      requireUnchanged(file);
      return records;
    } catch (UnreadableFileException e) {
      requireUnchanged(file);
      throw RunException.rejected(Objects.toString(e.getMessage()));
    } catch (AccessDeniedException e) {
      throw RunException.rejected("Sluice has no permission to read the file.");
    }
  }

  private static void requireUnchanged(DataFile file) {
    if (!file.isUnchanged()) {
      throw fileChanged();
    }
  }

  public static RunException fileChanged() {
    return RunException.skipped("the file changed while it was read, and will be taken anew");
  }

  public static void stage(Run run, Extraction extraction) {
    stage(run, extraction, false);
  }

  private static void stage(Run run, Extraction extraction, boolean storesAll) {
    try {
      Delivery delivery =
          run.isDry() ? inPlace(run, extraction) : copied(run, extraction, storesAll);
      if (delivery.stored()) {
        DeliveryWriter.store(
            run.session(), run.process(), delivery, run.origin().stamp(), run.identity().sha256());
        Triggers.answerWith(run.session(), run.origin().triggers(), delivery.id());
        run.progress().staged(delivery.id());
        run.session().commit();
      }

      run.staged(delivery);
      run.note("staged " + delivery.records() + " records");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Gives a stored delivery another number of records, of which so many are done with. */
  public static void recount(Run run, long records, long done) {
    Delivery old = run.delivery().orElseThrow();
    run.session().update("update sluice_delivery set records = ? where id = ?", records, old.id());
    run.staged(new Delivery(old.id(), old.name(), records, old.readThrough(), true, old.content()));
    run.advance(done);
    run.checkpoint();
  }

  private static Delivery copied(Run run, Extraction extraction, boolean storesAll)
      throws IOException {
    long id = run.deliveryId();
    BlockWriter blocks = new BlockWriter(run.session(), id, run::giveUpIfStopping);
    MessageDigest digest = Digests.start();
    Extracted extracted = extraction.writeTo(new DigestOutputStream(blocks, digest));
    run.sha256(HexFormat.of().formatHex(digest.digest()));
    Optional<byte[]> small = blocks.finish(storesAll);
    DataFile file = run.origin().file();
    Delivery.Content content =
        small.isPresent()
            ? () -> new ByteArrayInputStream(small.get())
            : BlockReader.contentOf(
                run.setting().database(),
                run.session(),
                id,
                file == null ? null : blocks.originalAt(file.path()));
    return delivery(run, extracted, small.isEmpty(), content);
  }

  private static Delivery inPlace(Run run, Extraction extraction) throws IOException {
    DataFile file = Objects.requireNonNull(run.origin().file());
    Extracted extracted = extraction.writeTo(OutputStream.nullOutputStream());
    return delivery(run, extracted, false, () -> Files.newInputStream(file.path()));
  }

  private static Delivery delivery(
      Run run, Extracted extracted, boolean stored, Delivery.Content content) {
    return new Delivery(
        run.deliveryId(),
        run.origin().source(),
        extracted.records(),
        extracted.readThrough(),
        stored,
        content);
  }
}
