package io.sluice.standin;

import com.fasterxml.jackson.databind.JsonNode;
import io.sluice.internal.standin.DominoErrorReply;
import io.sluice.internal.standin.DqlValues;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.BiPredicate;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Reads DQL: terms with {@code = < <= > >=}, {@code in} and {@code contains}, joined by {@code
 * and}, {@code or}, {@code not} and brackets. A mistake is a {@link DominoErrorReply}.
 */
final class DqlParser {
  private static final Pattern TOKEN =
      Pattern.compile("\\s*+('(?:[^']++|'')*+'|[<>]=?|[=(),]|[^\\s'<>=(),]++)");
  private static final Pattern ITEM = Pattern.compile("[\\p{L}_$][\\p{L}\\d_$]*");
  private static final Pattern NUMBER = Pattern.compile("[-+]?\\d*\\.?\\d+(?:[eE][-+]?\\d+)?");
  private static final int DEEPEST = 100;

  private final Deque<String> tokens = new ArrayDeque<>();
  private final JsonNode variables;
  private final boolean dateVariables;
  private int depth;

  private DqlParser(String dql, JsonNode variables, boolean dateVariables) {
    this.variables = variables;
    this.dateVariables = dateVariables;
    Matcher token = TOKEN.matcher(dql);
    int end = 0;
    while (token.region(end, dql.length()).lookingAt()) {
      tokens.add(token.group(1));
      end = token.end();
    }
    if (!dql.substring(end).isBlank()) {
      throw DominoErrorReply.badQuery("a closing quote", dql.substring(end).strip());
    }
  }

  static Predicate<DominoDocument> parse(String dql, JsonNode variables, boolean dateVariables) {
    DqlParser query = new DqlParser(dql, variables, dateVariables);
    Predicate<DominoDocument> condition = query.alternatives();
    if (!query.tokens.isEmpty()) {
      throw DominoErrorReply.badQuery("and, or, or the end", query.next());
    }
    return condition;
  }

  private Predicate<DominoDocument> alternatives() {
    Predicate<DominoDocument> condition = conjunction();
    while (take("or")) {
      condition = condition.or(conjunction());
    }
    return condition;
  }

  private Predicate<DominoDocument> conjunction() {
    Predicate<DominoDocument> condition = factor();
    while (take("and")) {
      condition = condition.and(factor());
    }
    return condition;
  }

  private Predicate<DominoDocument> factor() {
    return take("not") ? term().negate() : term();
  }

  private Predicate<DominoDocument> term() {
    if (take("(")) {
      if (++depth > DEEPEST) {
        throw new DominoErrorReply(400, "The query is nested too deeply");
      }
      Predicate<DominoDocument> inner = alternatives();
      expect(")");
      depth--;
      return inner;
    }
    if (take("@all")) {
      return document -> true;
    }
    String name = next();
    Function<DominoDocument, List<?>> subject = subject(name);
    boolean timed = name.startsWith("@") && !name.equalsIgnoreCase("@DocumentUniqueID");
    String operator = next().toLowerCase(Locale.ROOT);
    BiPredicate<Object, Object> test = DqlValues.test(operator);
    boolean listed = operator.equals("in") || operator.equals("contains");
    boolean all = listed && take("all");
    List<Object> wanted = listed ? list() : List.of(value());
    if (timed && !wanted.stream().allMatch(DqlValues::isTime)) {
      throw DominoErrorReply.badQuery(
          "a time, as in @dt('2026-03-01T08:00:00Z')", wanted.toString());
    }
    return document -> {
      List<?> values = subject.apply(document);
      for (Object sought : wanted) {
        if (values.stream().anyMatch(value -> test.test(value, sought)) != all) {
          return !all;
        }
      }
      return all;
    };
  }

  private static Function<DominoDocument, List<?>> subject(String name) {
    return switch (name.toLowerCase(Locale.ROOT)) {
      case "@modifiedinthisfile" -> document -> List.of(document.modifiedInFile());
      case "@created" -> document -> List.of(document.created());
      case "@documentuniqueid" -> document -> List.of(document.unid());
      default -> {
        if (!ITEM.matcher(name).matches()) {
          throw DominoErrorReply.badQuery(
              "an item, @ModifiedInThisFile, @Created, @DocumentUniqueID or @all", name);
        }
        yield document -> DqlValues.of(document.item(name));
      }
    };
  }

  private List<Object> list() {
    expect("(");
    List<Object> values = new ArrayList<>();
    do {
      values.add(value());
    } while (take(","));
    expect(")");
    return values;
  }

  private Object value() {
    String token = next();
    if (token.startsWith("'")) {
      return token.substring(1, token.length() - 1).replace("''", "'");
    }
    if (token.equalsIgnoreCase("@dt")) {
      expect("(");
      String text = next().replace("'", "");
      expect(")");
      return DqlValues.time(text)
          .orElseThrow(() -> DominoErrorReply.badQuery("a time in RFC 3339", text));
    }
    if (token.startsWith("?")) {
      return variable(token.substring(1));
    }
    if (!NUMBER.matcher(token).matches()) {
      throw DominoErrorReply.badQuery(
          "a text in single quotes, a number, @dt or a variable", token);
    }
    return Double.valueOf(token);
  }

  private Object variable(String name) {
    JsonNode value = variables.path(name);
    if (value.isNumber()) {
      return value.doubleValue();
    }
    if (!value.isTextual()) {
      throw new DominoErrorReply(400, "The variable " + name + " has no text or number");
    }
    Optional<Instant> time = dateVariables ? DqlValues.time(value.asText()) : Optional.empty();
    return time.isPresent() ? time.get() : value.asText();
  }

  private boolean take(String word) {
    return word.equalsIgnoreCase(tokens.peek()) && tokens.poll() != null;
  }

  private void expect(String word) {
    if (!take(word)) {
      throw DominoErrorReply.badQuery(word, next());
    }
  }

  private String next() {
    if (tokens.isEmpty()) {
      throw new DominoErrorReply(400, "The query ends too early");
    }
    return tokens.remove();
  }
}
