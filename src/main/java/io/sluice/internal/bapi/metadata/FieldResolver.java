package io.sluice.internal.bapi.metadata;

import io.sluice.internal.process.problem.Problems;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** Finds the fields that the dotted names of a process mean, and reports those that SAP lacks. */
final class FieldResolver {
  private final boolean inAnyStyle;
  private final Consumer<Mismatch> mismatches;

  /** The written path for each path in SAP. Two styles of one name would overwrite each other. */
  private final Map<String, String> used = new HashMap<>();

  /** A field, with its path as the process writes it and as SAP does. */
  record Found(SapField field, String written, String path) {
    static Found root(SapField function) {
      return new Found(function, "", "");
    }

    String writtenWith(String name) {
      return written.isEmpty() ? name : written + "." + name;
    }
  }

  FieldResolver(boolean inAnyStyle, Consumer<Mismatch> mismatches) {
    this.inAnyStyle = inAnyStyle;
    this.mismatches = mismatches;
  }

  /** The type of a field that is to get a value. */
  Optional<SapType> value(Found start, String path) {
    return find(start, path, false)
        .flatMap(
            found -> {
              SapField field = found.field();
              if (field.type() == null) {
                String sort = field.row().isPresent() ? "table" : "structure";
                report(found.written(), "in SAP it is a " + sort + ", and takes no single value");
              }
              return Optional.ofNullable(field.type());
            });
  }

  boolean hasFound(SapField parameter) {
    return used.containsKey("." + parameter.name());
  }

  /** The row of a table. */
  Optional<Found> row(Found start, String path) {
    return find(start, path, false)
        .flatMap(
            found -> {
              Optional<SapField> row =
                  found.field().isUndescribed() ? Optional.of(found.field()) : found.field().row();
              if (row.isEmpty()) {
                report(found.written(), "in SAP it is no table. Put it under \"fields\".");
              }
              return row.map(it -> new Found(it, found.written(), found.path()));
            });
  }

  /** In a reply, a path may lead through a table. */
  Optional<Found> find(Found start, String path, boolean isInReply) {
    Found at = start;
    for (String name : path.split("\\.", -1)) {
      SapField outer = at.field();
      Optional<SapField> row = at.equals(start) ? Optional.empty() : outer.row();
      if (isInReply && outer.field(name, inAnyStyle).isEmpty()) {
        outer = row.orElse(outer);
      } else if (!isInReply && isTableFor(outer, name) && row.isPresent()) {
        report(at.written(), "in SAP it is a table. Put it under \"tables\".");
        return Optional.empty();
      }
      SapField field = outer.field(name, inAnyStyle).orElse(null);
      if (field == null) {
        report(at.writtenWith(name), lacking(outer, name, at.written().isEmpty()));
        return Optional.empty();
      }
      at = new Found(field, at.writtenWith(name), at.path() + "." + field.name());
      String other = isInReply ? null : used.putIfAbsent(at.path(), at.written());
      if (other != null && !other.equalsIgnoreCase(at.written())) {
        report(at.written(), "in SAP it is the same as " + other + ". Spell them alike.");
      }
    }
    return Optional.of(at);
  }

  /** A repeated element of a web service may also be given once, as a structure. */
  private boolean isTableFor(SapField outer, String name) {
    return !inAnyStyle
        || (outer.occurs() != SapField.Occurs.REPEATED
            && outer
                .row()
                .filter(row -> row.name().equals("item") && !row.isCalled(name))
                .isPresent());
  }

  private static String lacking(SapField outer, String name, boolean isParameter) {
    List<String> names = outer.fields().stream().map(SapField::name).toList();
    if (names.isEmpty() && !isParameter) {
      return "in SAP, %s has no fields".formatted(outer.name());
    }
    return "%s has no %s \"%s\". %s"
        .formatted(
            outer.name(), isParameter ? "parameter" : "field", name, Problems.advice(name, names));
  }

  private void report(String subject, String message) {
    mismatches.accept(new Mismatch(Mismatch.Severity.BLOCKING, subject, message));
  }
}
