package io.sluice.internal.bapi.metadata;

import io.sluice.internal.bapi.definition.BapiDefinition;
import io.sluice.internal.bapi.definition.CallDestination;
import io.sluice.internal.bapi.definition.CallMapping;
import io.sluice.internal.bapi.definition.FieldMapping;
import io.sluice.internal.bapi.definition.ReplyNames;
import io.sluice.internal.bapi.definition.TableMapping;
import io.sluice.internal.bapi.metadata.FieldResolver.Found;
import io.sluice.internal.bapi.metadata.Mismatch.Severity;
import io.sluice.internal.process.problem.Located;
import io.sluice.internal.process.problem.Problems;
import io.sluice.internal.store.metadata.StoredColumn;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Holds a process against SAP's metadata, and learns SAP's type for each of its values. */
public final class MappingCheck {
  private static final String COMMIT = "BAPI_TRANSACTION_COMMIT";

  private static final String UNCHECKED =
      "SAP gives no type for them, and so might cut or round %s. Give each a \"length\", or an amount a"
          + " \"type\" such as decimal(13,2), or save the WSDL in the home and name the file under \"wsdl\".";

  private final BapiDefinition definition;
  private final ServiceMetadata service;
  private final Map<FieldMapping, StoredColumn> columns;
  private final Set<Mismatch> mismatches = new LinkedHashSet<>();
  private final Set<String> unchecked = new LinkedHashSet<>();
  private final Map<String, SapType> types = new HashMap<>();

  /** The columns are those that fields are read from, as far as they are known. */
  public MappingCheck(
      BapiDefinition definition, ServiceMetadata service, Map<FieldMapping, StoredColumn> columns) {
    this.definition = definition;
    this.service = service;
    this.columns = columns;
    function(definition.function(), "function", Severity.BLOCKING).ifPresent(this::checkPosting);
    if (!unchecked.isEmpty()) {
      add(Severity.BLOCKING, "fields", UNCHECKED.formatted(String.join(", ", unchecked)));
    }
    BapiDefinition.Confirmation confirmation = definition.confirmation();
    if (confirmation != null && isDescribed(confirmation.function())) {
      function(confirmation.function(), "confirm", Severity.MISTAKE)
          .ifPresent(function -> checkConfirmation(confirmation, function));
    }
    if (definition.destination().commits() && service.isWebService()) {
      checkSession();
    }
  }

  public List<Mismatch> mismatches() {
    return List.copyOf(mismatches);
  }

  public CallTypes types() {
    return new CallTypes(definition.mapping().layout(), types);
  }

  /** False for a function that has a web service of its own, and so is not in this WSDL. */
  private boolean isDescribed(String function) {
    return service.function(function).isPresent()
        || !(definition.destination() instanceof CallDestination.Soap soap
            && soap.hasServicePerFunction());
  }

  private Optional<FunctionMetadata> function(String name, String key, Severity ifMissing) {
    Optional<FunctionMetadata> function = service.function(name);
    if (function.isEmpty() && service.isWebService()) {
      List<String> names = service.functions().stream().map(it -> it.input().name()).toList();
      add(
          ifMissing,
          key,
          "the service has no operation " + name + ". " + Problems.advice(name, names));
    } else if (function.isEmpty()) {
      add(Severity.MISTAKE, key, "SAP describes no function " + name);
    }
    return function;
  }

  private void checkPosting(FunctionMetadata function) {
    CallMapping mapping = definition.mapping();
    FieldResolver resolver = new FieldResolver(service.isWebService(), mismatches::add);
    Found root = Found.root(function.input());
    checkNumber(resolver, root, mapping.sequenceField(), definition.firstNumber());
    mapping.fields().forEach(it -> checkValue(resolver, root, it, types));
    checkTables(resolver, root, -1);
    for (SapField parameter : function.input().fields()) {
      if (parameter.occurs() == SapField.Occurs.ONCE
          && parameter.type() != null
          && service.isWebService()
          && !resolver.hasFound(parameter)) {
        add(
            Severity.WARNING,
            parameter.name(),
            "SAP does not call it optional, and it is not sent");
      }
    }
    ReplyNames reply = definition.reply();
    checkOutput(function, "return", reply.messages());
    if (reply.document() != null && function.output() != null) {
      checkOutput(function, "document", reply.document());
    }
  }

  /** Checks the tables in the rows of one table, or with -1 those of the call itself. */
  private void checkTables(FieldResolver resolver, Found outerRow, int outer) {
    List<TableMapping> tables = definition.mapping().tables();
    int prefix = outer < 0 ? 0 : tables.get(outer).name().length() + 1;
    for (int i = 0; i < tables.size(); i++) {
      TableMapping table = tables.get(i);
      if ((table.nested() ? definition.mapping().parentOf(table) : -1) != outer) {
        continue;
      }
      Found found = resolver.row(outerRow, table.name().substring(prefix)).orElse(null);
      if (found != null) {
        Found row = new Found(found.field(), table.name(), found.path());
        checkNumber(resolver, row, table.number(), 1);
        table.rows().stream()
            .flatMap(each -> each.fields().stream())
            .forEach(field -> checkValue(resolver, row, field, types));
        checkTables(resolver, row, i);
      }
    }
  }

  private void checkNumber(FieldResolver resolver, Found start, @Nullable String name, long first) {
    SapType type = name == null ? null : resolver.value(start, name).orElse(null);
    if (name != null && type != null && !type.equals(SapType.UNDESCRIBED)) {
      String path = start.writtenWith(name);
      types.put(path, type);
      type.problemWith(Long.toString(first))
          .ifPresent(problem -> add(Severity.MISTAKE, path, "the number " + problem));
    }
  }

  private void checkValue(
      FieldResolver resolver, Found start, FieldMapping field, Map<String, SapType> found) {
    String path = start.writtenWith(field.name());
    resolver
        .value(start, field.name())
        .ifPresent(
            type -> {
              ValueCheck check = new ValueCheck(path, field, columns.get(field), type);
              if (!type.equals(SapType.UNDESCRIBED)) {
                found.put(path, type);
                check.mismatch(service.isWebService()).ifPresent(mismatches::add);
              } else if (!check.isLimitedByProcess()) {
                unchecked.add(path);
              }
            });
  }

  private void checkConfirmation(
      BapiDefinition.Confirmation confirmation, FunctionMetadata function) {
    FieldResolver resolver =
        new FieldResolver(
            service.isWebService(),
            it -> add(it.severity(), "confirm " + it.subject(), it.message()));
    Found root = Found.root(function.input());
    // By default it gets all fields of the call. Through SOAP, it need take only those of the key.
    boolean needsAll =
        !confirmation.fields().equals(definition.mapping().fields())
            || definition.destination() instanceof CallDestination.Jco;
    confirmation.fields().stream()
        .filter(field -> needsAll || isOfKey(field))
        .forEach(field -> checkValue(resolver, root, field, new HashMap<>()));
    checkOutput(function, "confirm.found", confirmation.found());
  }

  private boolean isOfKey(FieldMapping field) {
    Located value = field.value();
    return value != null && definition.keyNames().stream().anyMatch(value.text()::equalsIgnoreCase);
  }

  /** A name in a reply is a path, or the name of a field at any depth. */
  private void checkOutput(FunctionMetadata function, String key, String path) {
    SapField output = function.output();
    if (output == null) {
      add(
          Severity.BLOCKING,
          key,
          function.name()
              + " is asynchronous, so no reply would show success. Use a synchronous service, for"
              + " journal entries JournalEntryCreateRequestConfirmation_In.");
      return;
    }
    List<Mismatch> first = new ArrayList<>();
    Set<SapField> seen = new HashSet<>(Set.of(output));
    Deque<SapField> waiting = new ArrayDeque<>(seen);
    FieldResolver resolver = new FieldResolver(true, first::add);
    while (!waiting.isEmpty()) {
      SapField start = waiting.remove();
      if (resolver.find(Found.root(start), path, true).isPresent()) {
        return;
      }
      start.fields().stream()
          .filter(it -> (it.isUndescribed() || !it.fields().isEmpty()) && seen.add(it))
          .forEach(waiting::add);
    }
    // Without its messages, each call would end with an unknown outcome.
    add(key.equals("return") ? Severity.BLOCKING : Severity.MISTAKE, key, first.get(0).message());
  }

  private void checkSession() {
    if (isDescribed(COMMIT) && service.function(COMMIT).isEmpty()) {
      add(
          Severity.BLOCKING,
          "commit",
          "the service has no operation that commits. Add " + COMMIT + " to it.");
    } else if (service.sessions() == ServiceMetadata.Sessions.NOT_KEPT) {
      add(
          Severity.BLOCKING,
          "commit",
          "the service keeps no session, so a commit would store nothing. Make it stateful in SAP.");
    }
  }

  private void add(Severity severity, String subject, String message) {
    mismatches.add(new Mismatch(severity, subject, message));
  }
}
