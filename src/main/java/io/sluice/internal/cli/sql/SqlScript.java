package io.sluice.internal.cli.sql;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Splits a script into statements, at the semicolons outside quotes, comments and blocks. */
final class SqlScript {
  private static final Pattern TOKEN =
      Pattern.compile(
          """
          (?<comment> --[^\\n\\r]*+ | /\\* )
          | [eE]'(?:[^'\\\\]++|\\\\.|'')*+'? | '[^']*+'? | "[^"]*+"?
          | (?<dollars> \\$(?:[\\p{L}_][\\p{L}\\d_]*+)?\\$ )
          | [\\p{L}\\d_][\\p{L}\\d_$]*+ | \\S
          """,
          Pattern.COMMENTS | Pattern.DOTALL);

  private final String text;
  private final List<String> statements = new ArrayList<>();
  private int start;
  private int parentheses;

  /** Open bodies of {@code begin atomic … end}, and the cases within them. */
  private int blocks;

  private String previous = "";

  private SqlScript(String text) {
    this.text = text;
  }

  /** Leaves out those that are only space and comments. */
  static List<String> statementsOf(String text) {
    SqlScript script = new SqlScript(text);
    Matcher token = TOKEN.matcher(text);
    for (int at = 0; token.find(at); at = script.endOf(token)) {
      if (token.group("comment") == null) {
        script.take(token.group().toLowerCase(Locale.ROOT), token.start());
      }
    }
    script.cut(text.length());
    return script.statements;
  }

  private void take(String token, int position) {
    if (token.equals(";") && parentheses <= 0 && blocks == 0) {
      cut(position);
      return;
    }
    switch (token) {
      case "(" -> parentheses++;
      case ")" -> parentheses--;
      case "atomic" -> blocks += previous.equals("begin") ? 1 : 0;
      case "case" -> blocks += blocks > 0 ? 1 : 0;
      case "end" -> blocks -= blocks > 0 ? 1 : 0;
      default -> {}
    }
    previous = token;
  }

  private void cut(int position) {
    if (!previous.isEmpty()) {
      statements.add(text.substring(start, position).strip());
    }
    start = position + 1;
    previous = "";
  }

  private int endOf(Matcher token) {
    if (token.group("dollars") != null) {
      int close = text.indexOf(token.group(), token.end());
      return close < 0 ? text.length() : close + token.group().length();
    }
    return token.group().equals("/*") ? endOfComment(token.end()) : token.end();
  }

  /** Comments nest in both databases. */
  private int endOfComment(int from) {
    int at = from;
    for (int depth = 1; depth > 0 && at < text.length(); ) {
      int step = text.startsWith("/*", at) ? 1 : text.startsWith("*/", at) ? -1 : 0;
      depth += step;
      at += step == 0 ? 1 : 2;
    }
    return at;
  }
}
