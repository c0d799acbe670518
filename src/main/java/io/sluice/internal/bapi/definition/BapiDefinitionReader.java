package io.sluice.internal.bapi.definition;

import io.sluice.internal.format.Format;
import io.sluice.internal.process.ProcessBasics;
import io.sluice.internal.process.ProcessDefinition;
import io.sluice.internal.process.key.Section;
import io.sluice.internal.process.key.Value;
import io.sluice.internal.process.problem.Located;
import io.sluice.internal.process.reader.DefinitionReader;
import io.sluice.internal.process.reader.IntakeReader;
import io.sluice.internal.process.value.Scalars;
import io.sluice.internal.process.value.SqlNames;
import io.sluice.internal.rule.definition.DeclaredColumns;
import io.sluice.internal.rule.definition.RuleDefinition;
import io.sluice.internal.rule.definition.RulesReader;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads a process file of the kind {@code bapi}. */
public final class BapiDefinitionReader implements DefinitionReader {
  private static final String CONFIRM = "confirm";

  /** The usual posting BAPIs of which SAP documents that they leave the commit to their caller. */
  private static final Pattern NOT_COMMITTING =
      Pattern.compile(
          "(?i)BAPI_(ACC_\\w+_POST|PO_(CREATE1|CHANGE)|PR_(CREATE|CHANGE)|GOODSMVT_CREATE"
              + "|SALESORDER_(CREATEFROMDAT2|CHANGE)|INCOMINGINVOICE_CREATE1?)");

  @Override
  public String kind() {
    return "bapi";
  }

  @Override
  public Optional<ProcessDefinition> read(ProcessBasics basics, Section section) {
    Optional<String> function = section.require("function").as(SapNames::plain);
    Optional<Section> events = section.require("events").section();
    boolean inFiles = section.has("file") || events.filter(keys -> keys.has("file")).isPresent();
    Optional<EventSource> source = events.flatMap(keys -> source(keys, section));
    List<Located> key = events.map(keys -> key(keys.require("key"), inFiles)).orElse(List.of());
    Optional<Section> deliver = section.require("deliver").section();
    Optional<CallDestination> destination =
        deliver.flatMap(keys -> DestinationReader.read(keys, basics.name()));
    if (destination.filter(CallDestination.Soap.class::isInstance).isPresent()) {
      function.ifPresent(name -> requireCommitting(name, section.get("function")));
    }
    Optional<Section> sequence = section.get("sequence").section("field");
    long start =
        sequence.flatMap(keys -> keys.get("start").as(BapiDefinitionReader::start)).orElse(1L);
    CallMapping mapping =
        mapping(section, inFiles, deliver.filter(it -> it.has("flat")).isPresent());
    List<RuleDefinition> rules =
        new RulesReader(DeclaredColumns.open(), List.of()).read(section.get("rules"));
    refuseBuiltInCodes(section.get("rules"), mapping);
    BapiDefinition.Confirmation confirmation =
        confirmation(section, deliver, mapping, key).orElse(null);
    List<Located> resolvedBy = section.get("resolvedBy").processes();
    if (function.isEmpty() || source.isEmpty() || key.isEmpty() || destination.isEmpty()) {
      return Optional.empty();
    }
    return Optional.of(
        new BapiDefinition(
            basics,
            SapNames.onTheWire(function.get()),
            source.get(),
            key,
            start,
            mapping,
            rules,
            destination.get(),
            confirmation,
            resolvedBy));
  }

  private static void requireCommitting(String function, Value where) {
    if (NOT_COMMITTING.matcher(function).matches()) {
      where.report(
          function
              + " does not commit its work, so over soap it would report success and store nothing."
              + " Call it through a function that checks RETURN and commits, or through jco with \"commit: session\".");
    }
  }

  /** {@code file} may also stand at the top, where a load has it. */
  private static Optional<EventSource> source(Section events, Section top) {
    Value from = events.get("from");
    Value file = top.has("file") && !events.has("file") ? top.get("file") : events.get("file");
    if (file.isPresent()) {
      from.refuse("events come either \"from\" the database or in a \"file\", not both");
      return file.section("match").flatMap(BapiDefinitionReader::files);
    }
    if (!from.isPresent()) {
      events.lacks(events.place(), "events needs \"from\" or \"file\"", "from", "file");
    }
    return FromClause.inDatabase(from).map(EventSource.InDatabase::new);
  }

  private static Optional<EventSource> files(Section file) {
    Format format =
        file.get("format")
            .oneOf("json", "jsonl")
            .map(it -> it.equals("json") ? Format.JSON : Format.JSONL)
            .orElse(null);
    Charset charset =
        file.get("charset").as(BapiDefinitionReader::charset).orElse(StandardCharsets.UTF_8);
    return IntakeReader.read(file).map(intake -> new EventSource.InFiles(intake, format, charset));
  }

  private static Charset charset(String name) {
    try {
      return Charset.forName(name);
    } catch (IllegalArgumentException e) {
      throw Scalars.refusal(name, "a character set such as UTF-8 or windows-1252");
    }
  }

  private static List<Located> key(Value key, boolean inFiles) {
    if (key.isPresent() && key.items().isEmpty()) {
      key.report("key needs at least one column");
    }
    return key.each(item -> inFiles ? item.located() : item.located(SqlNames::column));
  }

  private static long start(String text) {
    if (!text.matches("\\d{1,18}")) {
      throw Scalars.refusal(text, "a whole number of up to 18 digits");
    }
    return Long.parseLong(text);
  }

  private static CallMapping mapping(Section section, boolean inFiles, boolean isFlat) {
    UsedSapNames names = new UsedSapNames();
    Optional<Value> field = section.get("sequence").section("field").map(keys -> keys.get("field"));
    String sequenceField = field.flatMap(value -> value.as(SapNames::scalar)).orElse(null);
    if (sequenceField != null) {
      names.claimParameter(sequenceField, field.orElseThrow());
    } else if (isFlat) {
      names.claim(CallLayout.USUAL_SEQUENCE_FIELD, section.get("deliver"));
    }
    if (!section.has("fields") && !section.has("tables")) {
      section.lacks(section.place(), "a bapi needs \"fields\" or \"tables\"", "fields", "tables");
    }
    return new CallMapping(
        sequenceField,
        FieldsReader.parameters(section.get("fields"), names),
        new TablesReader(inFiles, names).read(section.get("tables")));
  }

  private static void refuseBuiltInCodes(Value rules, CallMapping mapping) {
    Set<String> codes = new HashSet<>(BapiErrorCodes.RESERVED);
    mapping.allFields().forEach(field -> codes.add("BAD_" + field.code()));
    mapping
        .allFields()
        .filter(FieldMapping::required)
        .forEach(f -> codes.add("MISSING_" + f.code()));
    for (Section.Entry rule : rules.entries()) {
      rule.key()
          .text()
          .filter(code -> codes.contains(code.toUpperCase(Locale.ROOT)))
          .ifPresent(
              code ->
                  rule.key()
                      .report(
                          "the error code " + code + " is built in. Give this rule another name."));
    }
  }

  /** {@code confirm} may stand at the top, or with the keys of the connection. */
  private static Optional<BapiDefinition.Confirmation> confirmation(
      Section top, Optional<Section> deliver, CallMapping mapping, List<Located> key) {
    Optional<Section> connection =
        deliver.flatMap(keys -> keys.get("soap").section().or(() -> keys.get("jco").section()));
    Value confirm =
        connection
            .map(keys -> keys.get(CONFIRM))
            .filter(Value::isPresent)
            .orElseGet(() -> top.get(CONFIRM));
    if (connection.isEmpty()) {
      confirm.refuse("confirm goes with soap or jco");
    }
    return confirm.section("function").flatMap(keys -> confirmation(keys, mapping, key));
  }

  private static Optional<BapiDefinition.Confirmation> confirmation(
      Section keys, CallMapping mapping, List<Located> key) {
    List<FieldMapping> fields =
        keys.get("fields").isPresent()
            ? FieldsReader.parameters(keys.get("fields"), new UsedSapNames())
            : mapping.fields();
    List<String> values =
        fields.stream().flatMap(it -> Stream.ofNullable(it.value())).map(Located::text).toList();
    // Asked with less than the key, the function would find another event's posting.
    boolean hasKey =
        key.stream().allMatch(name -> values.stream().anyMatch(name.text()::equalsIgnoreCase));
    if (values.isEmpty() || (!keys.has("fields") && !hasKey)) {
      keys.lacks(keys.place(), "confirm needs \"fields\" with the business key", "fields");
    }
    String found = SapNames.onTheWire(keys.get("found").as(SapNames::scalar).orElse("FOUND"));
    return keys.require("function")
        .as(SapNames::plain)
        .map(name -> new BapiDefinition.Confirmation(SapNames.onTheWire(name), fields, found));
  }
}
