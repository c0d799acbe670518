package io.sluice.internal.bapi.definition;

import io.sluice.internal.process.key.Value;
import io.sluice.internal.process.problem.Located;
import io.sluice.internal.process.value.SqlNames;
import io.sluice.internal.rule.SqlText;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;

/** What {@code from} names: a table, a select or, in a file, an array. */
public record FromClause(Located source, boolean isSelect) {
  private static final Pattern SELECT = Pattern.compile("(?s).*[\\s(].*");

  static Optional<FromClause> inDatabase(Value value) {
    return value
        .located(text -> isSelect(text) ? text.replaceFirst("[;\\s]+$", "") : SqlNames.table(text))
        .map(source -> new FromClause(source, isSelect(source.text())));
  }

  static Optional<FromClause> inFile(Value value) {
    return value.located().map(array -> new FromClause(array, false));
  }

  private static boolean isSelect(String text) {
    return SELECT.matcher(text).matches();
  }

  public String text() {
    return source.text();
  }

  /** What SQL calls one of its rows: the table's name, or for a select the given one. */
  public String alias(String ofSelect) {
    String name = isSelect ? ofSelect : text().substring(text().lastIndexOf('.') + 1);
    return name.toLowerCase(Locale.ROOT);
  }

  /** The tables that it may read. */
  public List<Located> tables() {
    return isSelect
        ? new SqlText(text()).tables().stream().map(t -> new Located(t, source.place())).toList()
        : List.of(source);
  }
}
