package io.sluice.internal.sync.definition;

import io.sluice.internal.process.ProcessBasics;
import io.sluice.internal.process.ProcessDefinition;
import io.sluice.internal.process.key.Section;
import io.sluice.internal.process.key.Value;
import io.sluice.internal.process.problem.Located;
import io.sluice.internal.process.reader.DefinitionReader;
import io.sluice.internal.process.reader.TableKey;
import io.sluice.internal.process.value.RowLimit;
import io.sluice.internal.process.value.Scalars;
import io.sluice.internal.rule.definition.ColumnsReader;
import io.sluice.internal.rule.definition.DeclaredColumns;
import io.sluice.internal.rule.definition.RuleDefinition;
import io.sluice.internal.rule.definition.RulesReader;
import io.sluice.internal.rule.row.Column;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** Reads a process file of the kind {@code sync}. */
public final class SyncDefinitionReader implements DefinitionReader {
  @Override
  public String kind() {
    return "sync";
  }

  @Override
  public Optional<ProcessDefinition> read(ProcessBasics basics, Section section) {
    Optional<DominoServer> server = section.require("domino").section().flatMap(DominoServer::read);
    Optional<String> form = section.require("form").text();
    String select = section.get("select").as(SyncDefinitionReader::condition).orElse(null);
    Duration overlap = section.get("overlap").as(Scalars::duration).orElse(Duration.ofMinutes(5));
    Duration reconcile = section.get("reconcile").as(Scalars::duration).orElse(Duration.ofHours(1));
    RemovalPolicy removal = removal(section);
    Optional<Located> table = TableKey.read(basics, section);
    Value columns = section.require("columns");
    DeclaredColumns declared = new ColumnsReader(null, List.of()).read(columns);
    List<String> key = declared.several(section.get("key"));
    List<RuleDefinition> rules = new RulesReader(declared, key).read(section.get("rules"));
    List<SyncColumn> fields = fields(columns, declared.columns(key));
    checkKey(section.get("key"), key, fields);
    checkCodes(section.get("rules"));
    List<ChildTable> children = ChildTablesReader.children(section.get("children"));
    List<AttachmentTable> attachments = ChildTablesReader.attachments(section.get("attachments"));
    PushOptions back = wayBack(section);
    if (server.isEmpty() || form.isEmpty() || table.isEmpty() || fields.isEmpty()) {
      return Optional.empty();
    }
    return Optional.of(
        new SyncDefinition(
            basics,
            server.get(),
            form.get(),
            select,
            overlap,
            reconcile,
            removal,
            table.get(),
            key,
            fields,
            rules,
            children,
            attachments,
            back));
  }

  private static RemovalPolicy removal(Section section) {
    return new RemovalPolicy(
        section
            .get("whenDeleted")
            .oneOf(RemovalPolicy.Treatment.class)
            .orElse(RemovalPolicy.Treatment.REMOVE),
        section
            .get("whenUnselected")
            .oneOf(RemovalPolicy.Treatment.class)
            .orElse(RemovalPolicy.Treatment.DEACTIVATE),
        section.get("maxRemoved").as(RowLimit::parse).orElse(RowLimit.USUAL_REMOVAL));
  }

  private static PushOptions wayBack(Section section) {
    SyncSide winner =
        section
            .get("conflicts")
            .oneOf("hold", "domino", "sql")
            .filter(word -> !word.equals("hold"))
            .map(word -> word.equals("sql") ? SyncSide.SQL : SyncSide.DOMINO)
            .orElse(null);
    return new PushOptions(
        winner,
        section.get("create").flag().orElse(false),
        section.get("delete").flag().orElse(false),
        section.get("origin").as(ItemSource::itemName).orElse("SluiceOrigin"));
  }

  private static List<SyncColumn> fields(Value declarations, List<Column> columns) {
    Map<String, Section> options = ChildTablesReader.optionsOf(declarations, "unid", "active");
    List<SyncColumn> fields = new ArrayList<>();
    for (Column column : columns) {
      Section own = options.get(column.name());
      SyncColumn field =
          own == null
              ? new SyncColumn(column, ItemSource.NONE, SyncColumn.Owner.DOMINO)
              : field(column, own);
      if (own != null && fields.stream().anyMatch(other -> clash(field, other))) {
        own.get("item")
            .report(
                "another column has the item %s too, so neither can go back to Domino"
                    .formatted(field.item()));
      }
      fields.add(field);
    }
    return fields;
  }

  private static boolean clash(SyncColumn one, SyncColumn other) {
    String item = one.source().item();
    return item != null
        && item.equalsIgnoreCase(other.source().item())
        && (one.goesBack() || other.goesBack());
  }

  private static SyncColumn field(Column column, Section options) {
    if (!column.delivered()) {
      for (String key : List.of("item", "const", "owner")) {
        options
            .get(key)
            .refuse("\"%s\" is computed, so it takes no %s".formatted(column.name(), key));
      }
      return new SyncColumn(column, ItemSource.NONE, SyncColumn.Owner.DOMINO);
    }
    ItemSource source = ItemSource.read(options, column.name());
    SyncColumn.Owner owner =
        options.get("owner").oneOf(SyncColumn.Owner.class).orElse(SyncColumn.Owner.DOMINO);
    if (owner != SyncColumn.Owner.DOMINO) {
      options.get("const").refuse("a constant has no item to go back to");
      options.get("format").refuse("a value that is read by a format cannot go back to Domino");
    }
    return new SyncColumn(column, source, source.item() == null ? SyncColumn.Owner.DOMINO : owner);
  }

  private static void checkKey(Value value, List<String> key, List<SyncColumn> fields) {
    fields.stream()
        .filter(field -> key.contains(field.name()) && !field.column().delivered())
        .forEach(
            field ->
                value.report(
                    "the key cannot have \"%s\", which is computed".formatted(field.name())));
  }

  private static void checkCodes(Value rules) {
    for (Section.Entry rule : rules.entries()) {
      rule.key()
          .text()
          .filter(code -> SyncErrorCodes.OWN_CODES.contains(code.toUpperCase(Locale.ROOT)))
          .ifPresent(
              code ->
                  rule.key()
                      .report(
                          "the error code " + code + " is built in. Give this rule another name."));
    }
  }

  /** Checks that a user's condition stays within the brackets that it will get. */
  private static String condition(String text) {
    int depth = 0;
    String bare = text.replaceAll("'[^']*'", "");
    for (int i = 0; i < bare.length() && depth >= 0; i++) {
      depth += bare.charAt(i) == '(' ? 1 : bare.charAt(i) == ')' ? -1 : 0;
    }
    if (depth != 0 || bare.contains("'")) {
      throw Scalars.refusal(text, "a DQL condition: check its quotes and brackets");
    }
    return text;
  }
}
