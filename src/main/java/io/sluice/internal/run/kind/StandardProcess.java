package io.sluice.internal.run.kind;

import io.sluice.internal.format.RecordReader;
import io.sluice.internal.process.ProcessDefinition;
import io.sluice.internal.quarantine.Amendment;
import io.sluice.internal.quarantine.AmendmentBuilder;
import io.sluice.internal.quarantine.Candidate;
import io.sluice.internal.quarantine.Fix;
import io.sluice.internal.quarantine.LaterRepeats;
import io.sluice.internal.quarantine.Match;
import io.sluice.internal.quarantine.Matched;
import io.sluice.internal.quarantine.QuarantineReader;
import io.sluice.internal.quarantine.RecordMatcher;
import io.sluice.internal.quarantine.record.HeldRecord;
import io.sluice.internal.run.delivery.Delivery;
import io.sluice.internal.run.pipeline.DeliverySource;
import io.sluice.internal.run.pipeline.LockingPass;
import io.sluice.internal.run.pipeline.ReleaseProbe;
import io.sluice.internal.run.pipeline.Run;
import io.sluice.internal.run.pipeline.RunPlan;
import io.sluice.internal.run.pipeline.Source;
import io.sluice.internal.run.pipeline.Staging;
import io.sluice.internal.store.Session;
import io.sluice.internal.support.ScratchFile;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/**
 * A process whose records come in files and do not depend on each other. Its {@link RecordHandler}
 * says what a record is. Staging, chunks and commits, holding, repeats, fixes, the resolver and dry
 * runs are the same for all such kinds.
 */
public record StandardProcess<R extends Candidate>(
    ProcessDefinition definition, RecordHandler<R> handler, int chunkRecords)
    implements PreparedProcess {

  @Override
  public Map<String, String> waitsFor() {
    return handler.waitsFor();
  }

  @Override
  public boolean watches(String table) {
    return definition.lookupTables().stream().anyMatch(it -> it.text().equalsIgnoreCase(table));
  }

  @Override
  public boolean couldRelease(Session session) {
    return ReleaseProbe.findsPassing(
        session,
        Source.ofHeld(session, name(), chunkRecords),
        page ->
            page.stream()
                .collect(
                    Collectors.toMap(
                        HeldRecord::id, it -> handler.evaluate(session, handler.restore(it)))),
        error -> !waitsFor().containsKey(error.code()));
  }

  @Override
  public Amendment amend(Session session, HeldRecord record, Fix fix) {
    AmendmentBuilder amendment = new AmendmentBuilder(session, record, fix);
    R fixed = handler.restore(record);
    for (Map.Entry<String, String> value : fix.values().entrySet()) {
      fixed = handler.fix(fixed, value.getKey(), value.getValue(), amendment);
    }
    // Without a key it keeps its slot, since a record with equal content is no version of it.
    if (fixed.hasKey()) {
      amendment.key(fixed.slot(), fixed.data().rowKey(), "record");
    }
    return amendment.build(fixed.data().content(), handler.evaluate(session, fixed));
  }

  @Override
  public RunPlan begin(Run run) {
    return () -> {
      if (run.awaitsFile()) {
        Staging.stageFile(run, this::count);
      }
      Delivery delivery = run.delivery().orElse(null);
      return List.of(
          () ->
              Optional.of(
                  delivery == null
                      ? new LockingPass<>(run, true, () -> overHeld(run))
                      : new LockingPass<>(run, false, () -> overDelivery(run, delivery))));
    };
  }

  private long count(InputStream content, String fileName) throws IOException {
    long records = 0;
    try (RecordReader reader =
        handler.open(new Delivery(0, fileName, 0, null, false, () -> content))) {
      while (reader.skip()) {
        records++;
      }
    }
    return records;
  }

  private StandardPass<R, R> overDelivery(Run run, Delivery delivery) {
    long from = run.position();
    Supplier<Source<R>> source = () -> new DeliverySource<>(delivery, from, chunkRecords, handler);
    ScratchFile scratch = new ScratchFile();
    run.onClose(scratch::close);
    QuarantineReader reader = new QuarantineReader(run.session(), name());
    LaterRepeats later =
        new LaterRepeats(
            reader,
            handler::fingerprint,
            visitor -> source.get().forEachChunk(it -> it.forEach(visitor)),
            scratch);
    RecordMatcher<R> matcher = new RecordMatcher<>(reader, handler, delivery.id(), later, scratch);

    return new StandardPass<>(run, handler, source.get(), matcher::match, matcher::refresh);
  }

  private StandardPass<HeldRecord, R> overHeld(Run run) {
    return new StandardPass<>(
        run,
        handler,
        Source.ofHeld(run.session(), name(), chunkRecords),
        page ->
            page.stream()
                .map(it -> new Matched<>(handler.restore(it), Match.recheckOf(it)))
                .toList(),
        () -> {});
  }
}
