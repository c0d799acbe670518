package io.sluice.internal.bapi.flat;

import io.sluice.internal.bapi.calls.BapiErrors;
import io.sluice.internal.bapi.calls.CallStore;
import io.sluice.internal.quarantine.QuarantineReader;
import io.sluice.internal.quarantine.QuarantineWriter;
import io.sluice.internal.quarantine.record.HeldStatus;
import io.sluice.internal.run.pipeline.Run;
import io.sluice.internal.run.state.RunException;
import io.sluice.internal.store.Session;
import io.sluice.internal.support.Folders;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The flat file that a process has in the making, so that after a crash at any moment each recorded
 * call appears in exactly one file.
 *
 * <p>It grows under a hidden name, and its length commits with its calls. When it is complete, a
 * hidden ok file is put beside it and its final name is committed. From then on both only have to
 * be renamed, and one that is missing has been. So it does not matter how soon a reader removes
 * them.
 */
public final class FlatFile {
  private static final String OK = ".ok";

  private final Run run;
  private final Session session;
  private final Path outbox;
  private @Nullable Stored stored;

  private record Stored(
      long first, String hidden, String header, long bytes, @Nullable String name) {}

  public FlatFile(Run run, Path outbox) {
    this.run = run;
    this.outbox = outbox;
    session = run.session();
  }

  public static boolean isPending(Session session, String process) {
    return session.number("select count(*) from sluice_flat_file where process = ?", process) > 0;
  }

  /**
   * Takes over what an earlier run has left.
   *
   * @param header of the lines that this run will write; a file with another is published at once
   */
  public void recover(String header) throws IOException {
    Stored left =
        session
            .find(
                "select first_no, hidden_name, header, bytes, final_name from sluice_flat_file where process = ?",
                row ->
                    new Stored(
                        row.getLong(1),
                        row.getString(2),
                        row.getString(3),
                        row.getLong(4),
                        row.getString(5)),
                run.process())
            .orElse(null);
    sweep(left);
    if (left == null) {
      return;
    }
    if (left.name() != null) {
      reveal(left, left.name());
    } else if (!Files.exists(path(left)) || Files.size(path(left)) < left.bytes()) {
      giveUp(left);
    } else {
      stored = left;
      if (!left.header().equals(header)) {
        publish();
      }
    }
  }

  /**
   * Deals with the hidden files that the database does not know. Lines without calls are left by a
   * crash before the first commit. A complete file is left if the outbox was not mounted when its
   * renaming was to be finished, so that it seemed to have been taken.
   */
  private void sweep(@Nullable Stored known) throws IOException {
    Pattern own =
        Pattern.compile(
            "(\\." + Pattern.quote(run.process()) + "-(\\d{1,18})\\.part)(?:\\.(.+)\\.ok)?");
    for (String file : Objects.requireNonNullElse(outbox.toFile().list(), new String[0])) {
      Matcher parts = own.matcher(file);
      if (!parts.matches()) {
        continue;
      }
      String name = parts.group(3);
      if (known != null && known.hidden().equals(parts.group(1))) {
        if (name != null && !name.equals(known.name())) {
          Files.deleteIfExists(outbox.resolve(file));
        }
      } else if (!new CallStore(session, run.process()).has(Long.parseLong(parts.group(2)))) {
        Files.deleteIfExists(outbox.resolve(file));
      } else if (name != null) {
        rename(parts.group(1), name);
      }
    }
  }

  /** The file never appeared and is gone, so its events are as new. */
  private void giveUp(Stored lost) throws IOException {
    List<Long> ids =
        session.list(
            "select record_id from sluice_call where sequence_no >= ? and process = ? and record_id is not null",
            row -> row.getLong(1),
            lost.first(),
            run.process());
    for (long id : ids) {
      QuarantineWriter ledger = new QuarantineWriter(run.process(), run.now());
      QuarantineReader.find(session, id)
          .filter(record -> record.status() == HeldStatus.RELEASED)
          .ifPresent(
              record -> {
                ledger.displace(id);
                ledger.hold(record.holding(), List.of(BapiErrors.fileLost()));
              });
      ledger.write(session);
    }
    new CallStore(session, run.process()).withdraw(lost.first(), Long.MAX_VALUE);
    session.update("delete from sluice_flat_file where process = ?", run.process());
    run.advance(0);
    run.warn(
        "the unfinished file "
            + lost.hidden()
            + " was removed or cut, so its events are written anew");
    run.checkpoint();
    Files.deleteIfExists(path(lost));
  }

  /** Writes at the end of a file. */
  @FunctionalInterface
  public interface Lines {
    void writeTo(FileChannel file) throws IOException;
  }

  /** Adds the lines of some calls. They count once the transaction commits. */
  public void append(long firstNumber, String header, Lines lines) throws IOException {
    Stored before = stored;
    if (before == null) {
      before =
          new Stored(
              firstNumber, "." + run.process() + "-" + firstNumber + ".part", header, 0, null);
      session.update(
          "insert into sluice_flat_file values (?, ?, ?, ?, 0, null)",
          firstNumber,
          run.process(),
          before.hidden(),
          header);
      Files.createDirectories(outbox);
    }
    try (FileChannel file = openAtEnd(before)) {
      if (before.bytes() == 0) {
        write(file, StandardCharsets.UTF_8.encode(header));
        Folders.sync(outbox);
      }
      lines.writeTo(file);
      file.force(false);
      stored = new Stored(before.first(), before.hidden(), header, file.position(), null);
      session.update(
          "update sluice_flat_file set bytes = ? where process = ?",
          file.position(),
          run.process());
    }
  }

  static void write(FileChannel file, ByteBuffer bytes) throws IOException {
    while (bytes.hasRemaining()) {
      file.write(bytes);
    }
  }

  /** What lies beyond the committed length belongs to no call. */
  private FileChannel openAtEnd(Stored known) throws IOException {
    if (known.bytes() > 0 && Files.size(path(known)) < known.bytes()) {
      throw RunException.failed("someone has cut " + path(known));
    }
    return FileChannel.open(path(known), StandardOpenOption.CREATE, StandardOpenOption.WRITE)
        .truncate(known.bytes())
        .position(known.bytes());
  }

  /** Lets the file appear, if there is one, and then its ok file. */
  public void publish() throws IOException {
    Stored whole = stored;
    if (whole == null) {
      return;
    }
    String name = freeName();
    try (FileChannel file = openAtEnd(whole)) {
      file.force(true);
    }
    Files.write(outbox.resolve(hiddenOk(whole.hidden(), name)), new byte[0]);
    Folders.sync(outbox);
    session.update(
        "update sluice_flat_file set final_name = ? where process = ?", name, run.process());
    run.checkpoint();
    session.commitDurably();
    stored = null;
    reveal(whole, name);
  }

  /** Run ids repeat only with another database, whose files are not to be written over. */
  private String freeName() {
    String stem = run.process() + "-" + run.id();
    String name = stem + ".csv";
    for (int n = 2; isTaken(name); n++) {
      name = stem + "-" + n + ".csv";
    }
    return name;
  }

  private boolean isTaken(String name) {
    String promised = "select count(*) from sluice_flat_file where final_name = ?";
    return Files.exists(outbox.resolve(name))
        || Files.exists(outbox.resolve(name + OK))
        || session.number(promised, name) > 0;
  }

  private void reveal(Stored sealed, String name) throws IOException {
    rename(sealed.hidden(), name);
    session.update("delete from sluice_flat_file where process = ?", run.process());
    run.checkpoint();
  }

  private void rename(String hidden, String name) throws IOException {
    move(hidden, name);
    move(hiddenOk(hidden, name), name + OK);
  }

  private void move(String from, String to) throws IOException {
    try {
      Files.move(outbox.resolve(from), outbox.resolve(to), StandardCopyOption.ATOMIC_MOVE);
      Folders.sync(outbox);
      run.note("wrote " + to);
    } catch (NoSuchFileException renamedBefore) {
      // A run that has crashed got this far.
    }
  }

  private static String hiddenOk(String hidden, String name) {
    return hidden + "." + name + OK;
  }

  private Path path(Stored known) {
    return outbox.resolve(known.hidden());
  }
}
