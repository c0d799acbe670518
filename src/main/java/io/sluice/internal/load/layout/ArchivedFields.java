package io.sluice.internal.load.layout;

import io.sluice.internal.format.AllFields;
import io.sluice.internal.format.FileField;
import io.sluice.internal.format.FileLayout;
import io.sluice.internal.format.RecordReader;
import io.sluice.internal.format.SourceRecord;
import io.sluice.internal.format.UnreadableFileException;
import io.sluice.internal.format.read.RecordReaders;
import io.sluice.internal.load.definition.LoadSource;
import io.sluice.internal.load.row.DeliveredFields;
import io.sluice.internal.load.row.LoadPlan;
import io.sluice.internal.process.settings.Settings;
import io.sluice.internal.quarantine.QuarantineReader;
import io.sluice.internal.quarantine.SlotFilter;
import io.sluice.internal.quarantine.record.HeldRecord;
import io.sluice.internal.run.delivery.ArchivedFiles;
import io.sluice.internal.store.Session;
import io.sluice.internal.support.Digests;
import io.sluice.internal.support.ScratchFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** Finds in the archive the fields of records that were held before the quarantine kept those. */
final class ArchivedFields {
  private final LoadPlan plan;
  private final Session session;
  private final Settings settings;
  private final ScratchFile.Texts filesRead;
  private final ScratchFile.Texts byText;
  private @Nullable SlotFilter wanted;

  ArchivedFields(LoadPlan plan, Session session, Settings settings, ScratchFile scratch) {
    this.plan = plan;
    this.session = session;
    this.settings = settings;
    filesRead = scratch.newMap();
    byText = scratch.newMap();
  }

  /**
   * The fields as the quarantine keeps them; empty if the file is gone.
   *
   * @param fields some that the record's file is known to have
   */
  Optional<String> of(HeldRecord record, List<FileField> fields) {
    Long delivery = record.data().delivery();
    if (delivery == null || !(plan.definition().source() instanceof LoadSource.Files files)) {
      return Optional.empty();
    }
    if (filesRead.add(delivery.toString())) {
      ArchivedFiles.find(session, settings.home(), delivery)
          .ifPresent(file -> read(file, delivery, files.layout(), fields));
    }
    return Optional.ofNullable(byText.get(keyOf(delivery, record.data().payload())));
  }

  private void read(Path file, long delivery, FileLayout layout, List<FileField> fields) {
    if (wanted == null) {
      SlotFilter payloads = new SlotFilter();
      new QuarantineReader(session, plan.process())
          .forEachLive(record -> payloads.add(record.data().payload()));
      wanted = payloads;
    }
    String name = file.getFileName().toString();
    try (RecordReader reader =
        RecordReaders.open(Files.newInputStream(file), name, layout, fields, settings.limits())) {
      for (SourceRecord record = reader.next(); record != null; record = reader.next()) {
        AllFields all = wanted.mayHave(record.text()) ? record.allFields() : null;
        if (all != null) {
          byText.put(keyOf(delivery, record.text()), DeliveredFields.encode(all));
        }
      }
    } catch (IOException | UnreadableFileException e) {
      LoggerFactory.getLogger(ArchivedFields.class)
          .warn("The records held from {} cannot be read again: {}", file, e.getMessage());
    }
  }

  private static String keyOf(long delivery, String payload) {
    return Digests.of(delivery + " " + payload);
  }
}
