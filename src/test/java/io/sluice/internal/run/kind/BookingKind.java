package io.sluice.internal.run.kind;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.sluice.Sluice;
import io.sluice.internal.format.FileField;
import io.sluice.internal.format.FileLayout;
import io.sluice.internal.format.Limits;
import io.sluice.internal.format.RecordReader;
import io.sluice.internal.format.SourceRecord;
import io.sluice.internal.format.json.StrictJson;
import io.sluice.internal.format.read.RecordReaders;
import io.sluice.internal.format.value.ValueSpec;
import io.sluice.internal.process.FileIntake;
import io.sluice.internal.process.ProcessBasics;
import io.sluice.internal.process.ProcessDefinition;
import io.sluice.internal.process.key.Key;
import io.sluice.internal.process.key.KeySet;
import io.sluice.internal.process.key.Section;
import io.sluice.internal.process.key.ValueType;
import io.sluice.internal.process.problem.Located;
import io.sluice.internal.process.reader.DefinitionReader;
import io.sluice.internal.process.reader.IntakeReader;
import io.sluice.internal.process.reader.ProcessScope;
import io.sluice.internal.process.settings.Settings;
import io.sluice.internal.quarantine.AmendmentBuilder;
import io.sluice.internal.quarantine.Candidate;
import io.sluice.internal.quarantine.record.HeldRecord;
import io.sluice.internal.quarantine.record.RecordData;
import io.sluice.internal.quarantine.record.RecordError;
import io.sluice.internal.rule.row.Columns;
import io.sluice.internal.rule.row.RowSlots;
import io.sluice.internal.run.delivery.Delivery;
import io.sluice.internal.store.Session;
import io.sluice.internal.store.metadata.ColumnType;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A sixth kind, which the core does not know: it books the amounts in a file for customers that a
 * table has. docs/architecture.md walks through it.
 */
public final class BookingKind implements Kind, DefinitionReader {
  private static final Key<Optional<Section>> FILE =
      Key.of("file", Section.of(IntakeReader.KEYS), "The files of bookings.").required();
  private static final Key<Optional<Located>> CUSTOMERS =
      Key.of("customers", ValueType.LOCATED, "The table of customers.").required();

  private record Definition(
      ProcessBasics basics, List<FileIntake> intakes, List<Located> lookupTables)
      implements ProcessDefinition {}

  /** Sluice's own kinds, and this one. */
  public static List<Kind> withAll() {
    return Stream.concat(Sluice.kinds().stream(), Stream.of(new BookingKind())).toList();
  }

  @Override
  public String kind() {
    return "booking";
  }

  @Override
  public KeySet keys() {
    return KeySet.of(FILE, CUSTOMERS);
  }

  @Override
  public Optional<ProcessDefinition> read(ProcessBasics basics, Section keys, ProcessScope scope) {
    Optional<FileIntake> files = keys.get(FILE).flatMap(file -> IntakeReader.read(file, scope));
    return keys.get(CUSTOMERS)
        .flatMap(table -> files.map(it -> new Definition(basics, List.of(it), List.of(table))));
  }

  @Override
  public String template() {
    return "load";
  }

  @Override
  public DefinitionReader reader() {
    return this;
  }

  @Override
  public PreparedProcess prepare(ProcessDefinition definition, Preparation preparation) {
    Settings settings = preparation.settings();
    Handler handler = new Handler(definition.lookupTables().get(0).text(), settings.limits());
    return new StandardProcess<>(definition, handler, settings.chunkRows());
  }

  /** How a booking is identified and stored. */
  private record Booking(RecordData data) implements Candidate {
    @Override
    public String slot() {
      return data.slot();
    }

    @Override
    public boolean hasKey() {
      return data.rowKey() != null;
    }

    ObjectNode fields() {
      return (ObjectNode) StrictJson.tree(data.content());
    }
  }

  private record Handler(String customers, Limits limits) implements RecordHandler<Booking> {
    private static final String FAULT = "fault";
    private static final List<FileField> FIELDS =
        Stream.of("id", "customer", "amount")
            .map(name -> new FileField(name, List.of(), false, ValueSpec.of(ColumnType.TEXT)))
            .toList();

    @Override
    public RecordReader open(Delivery file) throws IOException {
      return RecordReaders.open(
          file.content().open(), file.name(), FileLayout.DEFAULT, FIELDS, limits);
    }

    @Override
    public Booking record(Delivery file, long position, SourceRecord read) {
      ObjectNode fields = StrictJson.object();
      for (int i = 0; i < FIELDS.size(); i++) {
        fields.put(
            FIELDS.get(i).name(), read.cells().get(i) == null ? "" : read.cells().get(i).text());
      }
      if (read.fault() != null) {
        fields.put(FAULT, read.fault());
      }
      return of(fields, RecordData.delivered(file.name(), file.id(), read.line(), read.text()));
    }

    @Override
    public Booking restore(HeldRecord held) {
      return of((ObjectNode) StrictJson.tree(held.data().currentContent()), held.data());
    }

    @Override
    public Booking fix(Booking booking, String name, String value, AmendmentBuilder amendment) {
      amendment.change(name, booking.fields().path(name).asText(), value);
      return of(booking.fields().put(name, value).without(FAULT), booking.data());
    }

    private static Booking of(ObjectNode fields, RecordData origin) {
      String id = fields.path("id").asText();
      String content = fields.toString();
      return new Booking(
          id.isEmpty()
              ? origin.with(RowSlots.ofContent(content), null, content)
              : origin.with(id, id, content));
    }

    @Override
    public Map<String, String> waitsFor() {
      return Map.of("UNKNOWN", "a matching row in " + customers);
    }

    @Override
    public List<RecordError> evaluate(Session session, Booking booking) {
      String fault = booking.fields().path(FAULT).textValue();
      if (fault != null) {
        return List.of(new RecordError(Columns.MALFORMED_ROW, null, fault));
      }
      String name = booking.fields().path("customer").asText();
      return session.exists("select 1 from " + customers + " where name = ?", name)
          ? List.of()
          : List.of(new RecordError("UNKNOWN", "customer", "no customer is called " + name, name));
    }

    @Override
    public void apply(Session session, List<Booking> bookings) {
      for (Booking booking : bookings) {
        Object[] values = booking.fields().valueStream().map(JsonNode::asText).toArray();
        session.update("delete from booking where id = cast(? as integer)", values[0]);
        session.update(
            "insert into booking values (cast(? as integer), ?, cast(? as integer))", values);
      }
    }
  }
}
