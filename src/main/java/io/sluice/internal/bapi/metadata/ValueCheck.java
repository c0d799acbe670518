package io.sluice.internal.bapi.metadata;

import io.sluice.internal.bapi.definition.FieldMapping;
import io.sluice.internal.bapi.metadata.Mismatch.Severity;
import io.sluice.internal.store.jdbc.SqlValues;
import io.sluice.internal.store.metadata.ColumnType;
import io.sluice.internal.store.metadata.StoredColumn;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Holds what a process declares of one value, and the column that it comes from, against SAP's
 * type.
 *
 * @param column null for a member of JSON, an expression or a constant
 */
record ValueCheck(String path, FieldMapping field, @Nullable StoredColumn column, SapType type) {
  private static final LocalDateTime SAMPLE = LocalDateTime.of(2026, 12, 31, 23, 59, 59);

  /** The first mismatch, since the others mostly follow from it. */
  Optional<Mismatch> mismatch(boolean isWebService) {
    if (field.value() == null) {
      return type.problemWith(field.constant()).map(problem -> mistake("the const " + problem));
    }
    Integer length = field.length();
    if (isLimited() && length != null && length > type.length()) {
      return Optional.of(
          mistake("its length is %d, and SAP's is %d".formatted(length, type.length())));
    } else if (isLimited() && field.pad() > type.length()) {
      return Optional.of(
          mistake(
              "it is padded to %d, and SAP's length is %d".formatted(field.pad(), type.length())));
    }
    ColumnType.Kind kind = kind();
    if (field.format() != null && (kind == null || kind.isTime())) {
      return ofSample(
          "format", DateTimeFormatter.ofPattern(field.format(), Locale.ROOT).format(SAMPLE));
    }
    return kind == null ? Optional.empty() : ofKind(kind, isWebService);
  }

  /** Whether the process itself keeps SAP from cutting or rounding the value. */
  boolean isLimitedByProcess() {
    ColumnType.Kind kind = kind();
    ColumnType declared = field.type();
    if (field.value() == null) {
      return true;
    } else if (kind == null) {
      return field.length() != null || field.format() != null;
    }
    return switch (kind) {
      case DATE, TIMESTAMP, BOOLEAN -> true;
      case TEXT, INTEGER -> field.length() != null;
      case DECIMAL -> declared != null && declared.precision() > 0;
      case DOUBLE -> declared != null;
    };
  }

  private ColumnType.@Nullable Kind kind() {
    ColumnType declared = field.type();
    return declared != null ? declared.kind() : column == null ? null : column.kind();
  }

  private Optional<Mismatch> ofKind(ColumnType.Kind kind, boolean isWebService) {
    return switch (kind) {
      case DATE ->
          type.isNumber()
              ? wrongType(kind)
              : ofSample("date", isWebService ? "2026-12-31" : "20261231");
      case TIMESTAMP -> ofSample("timestamp", "20261231235959");
      case BOOLEAN -> ofSample("boolean", "X");
      case INTEGER, DECIMAL, DOUBLE -> ofNumber(kind);
      case TEXT -> ofText();
    };
  }

  private Optional<Mismatch> ofSample(String what, String sample) {
    return type.problemWith(sample).map(problem -> mistake("its " + what + " as in " + problem));
  }

  private Optional<Mismatch> ofNumber(ColumnType.Kind kind) {
    if (!type.isNumber() && !type.isText()) {
      // A whole number may well be a date as 20261231, or a flag as 1.
      return kind == ColumnType.Kind.INTEGER ? warning("it is an integer") : wrongType(kind);
    }
    ColumnType declared = field.type();
    int scale = declared != null ? declared.scale() : column == null ? 0 : column.scale();
    int allowed = type.kind() == SapType.Kind.DIGITS ? 0 : type.decimals();
    if (kind != ColumnType.Kind.DECIMAL || allowed < 0 || scale <= allowed) {
      return Optional.empty();
    }
    return declared == null
        ? warning("its column may have more decimals")
        : Optional.of(
            mistake("its type has %d decimals, and in SAP it is %s".formatted(scale, type)));
  }

  private Optional<Mismatch> ofText() {
    if (!type.isText() && type.kind() != SapType.Kind.BINARY) {
      return warning("it is a text");
    }
    return isLimited() && field.length() == null && column != null && column.size() > type.length()
        ? warning("the column %s has up to %d characters".formatted(column.name(), column.size()))
        : Optional.empty();
  }

  private boolean isLimited() {
    return type.isText() && type.length() > 0;
  }

  private Optional<Mismatch> wrongType(ColumnType.Kind kind) {
    return Optional.of(
        mistake("its type is %s, and in SAP it is %s".formatted(SqlValues.word(kind), type)));
  }

  private Mismatch mistake(String message) {
    return new Mismatch(Severity.MISTAKE, path, message);
  }

  private Optional<Mismatch> warning(String what) {
    return Optional.of(
        new Mismatch(
            Severity.WARNING,
            path,
            "%s, and in SAP it is %s. A value that does not fit holds its event."
                .formatted(what, type)));
  }
}
