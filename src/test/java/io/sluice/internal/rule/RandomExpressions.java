package io.sluice.internal.rule;

import java.util.Random;
import java.util.regex.Pattern;

/** Makes SQL expressions over the columns of {@link LocalExpressionTest}. */
record RandomExpressions(Random random) {
  String number(int depth) {
    if (depth == 0) {
      return oneOf(
          "i",
          "j",
          "amount",
          "amount",
          "rate",
          "wide",
          "0",
          "2",
          "-7",
          "1.19",
          "0.005",
          "100.0",
          "2000000000",
          "3000000000");
    }
    return fill(
        depth,
        "#n + #n",
        "#n - #n",
        "#n * #n",
        "(#n - #n)",
        "- (#n)",
        "#n / 100",
        "#n / 10.0",
        "#n / 3",
        "abs(#n)",
        "round(#n)",
        "round(#n, 1)",
        "round(#n * rate / 100, 2)",
        "coalesce(#n, #n)",
        "length(#t)",
        "extract(year from #d)",
        "extract(day from at)",
        "case when #b then #n else #n end",
        "case #t when #t then #n end");
  }

  String text(int depth) {
    if (depth == 0) {
      return oneOf("name", "name", "code", "code", "'Kiel'", "'a'", "''", "'it''s'", "' a '");
    }
    return fill(
        depth,
        "#t || #t",
        "upper(#t)",
        "lower(#t)",
        "trim(#t)",
        "left(#t, 2)",
        "substring(#t, 2, 3)",
        "substr(#t, 1, 0)",
        "coalesce(#t, #t)",
        "case when #b then #t when #b then #t end");
  }

  String date(int depth) {
    if (depth == 0) {
      return oneOf("due", "due", "date '2024-02-29'", "current_date");
    }
    return fill(depth, "#d + 30", "#d - 1", "coalesce(#d, #d)", "case when #b then #d end");
  }

  String condition(int depth) {
    if (depth == 0) {
      return oneOf("flag", "flag", "true", "false");
    }
    return fill(
        depth,
        "#n #c #n",
        "#n #c #n",
        "#t #c #t",
        "#d #c #d",
        "at #c #d",
        "due #c '2024-02-29'",
        "share #c 0.1",
        "share #c -90",
        "#b and #b",
        "#b or #b",
        "not #b",
        "(#b) = (#b)",
        "(#b or #b)",
        "#n is null",
        "#t is not null",
        "#n between #n and #n",
        "#n not between 0 and 100",
        "#t in (#t, #t)",
        "#n not in (#n, 2)",
        "#t like '%i_l%'",
        "#t not like 'a%'",
        "#t like '_'",
        "coalesce(#b, #b)");
  }

  private String fill(int depth, String... patterns) {
    return Pattern.compile("#.")
        .matcher(oneOf(patterns))
        .replaceAll(
            gap ->
                switch (gap.group()) {
                  case "#n" -> number(random.nextInt(depth));
                  case "#t" -> text(random.nextInt(depth));
                  case "#d" -> date(random.nextInt(depth));
                  case "#b" -> condition(random.nextInt(depth));
                  default -> oneOf("=", "<>", "!=", "<", "<=", ">", ">=");
                });
  }

  String oneOf(String... choices) {
    return choices[random.nextInt(choices.length)];
  }
}
