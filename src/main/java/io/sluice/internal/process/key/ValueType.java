package io.sluice.internal.process.key;

import io.sluice.internal.process.problem.Located;
import io.sluice.internal.process.value.RowLimit;
import io.sluice.internal.process.value.Scalars;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** The type of a key: what may be written under it, and how that is read. */
public record ValueType<T>(ValueShape shape, Function<Value, Optional<T>> reader) {
  /** Any single value that is not blank, without the space around it. */
  public static final ValueType<String> TEXT = of(ValueShape.TEXT, Value::text);

  /** Like {@link #TEXT}, for what is never a bare number or boolean, such as a URL. */
  public static final ValueType<String> STRING = TEXT.shaped(ValueShape.STRING);

  /** The text exactly as it is written, even if it is blank. */
  public static final ValueType<String> LITERAL = of(ValueShape.TEXT, Value::literal);

  /** A text with its position, for a name or SQL that can only be checked later. */
  public static final ValueType<Located> LOCATED = of(ValueShape.TEXT, Value::located);

  public static final ValueType<Boolean> FLAG =
      TEXT.map(Scalars::flag).shaped(new ValueShape.Flag());
  public static final ValueType<Integer> POSITIVE = number(1, Integer.MAX_VALUE);

  /** A number of bytes, such as {@code 8MB}. */
  public static final ValueType<Integer> SIZE =
      TEXT.map(Scalars::size)
          .shaped(ValueShape.anyOf(POSITIVE.shape, ValueShape.matching("^\\d+ ?[kKmMgG]?[bB]$")));

  public static final ValueType<Duration> POSITIVE_DURATION =
      TEXT.map(Scalars::positiveDuration).shaped(ValueShape.matching("^\\d+ ?(ms|s|m|h|d)$"));

  public static final ValueType<Duration> DURATION =
      TEXT.map(Scalars::duration)
          .shaped(ValueShape.anyOf(POSITIVE_DURATION.shape, new ValueShape.Whole(0, 0)));

  /** A number of rows or a percentage. */
  public static final ValueType<RowLimit> ROW_LIMIT =
      TEXT.map(RowLimit::parse)
          .shaped(
              ValueShape.anyOf(
                  new ValueShape.Whole(0, Integer.MAX_VALUE),
                  ValueShape.matching("^\\d+(\\.\\d+)? ?%$")));

  /** A type whose reader returns nothing for an absent value, and reports an invalid one. */
  public static <T> ValueType<T> of(ValueShape shape, Function<Value, Optional<T>> reader) {
    return new ValueType<>(shape, reader);
  }

  public static ValueType<Integer> number(int least, int most) {
    return TEXT.map(text -> Scalars.number(text, least, most))
        .shaped(new ValueShape.Whole(least, most));
  }

  /** One of some lower-case words, which the user may write in any letter case. */
  public static ValueType<String> oneOf(List<String> words) {
    return of(
        new ValueShape.Words(List.copyOf(words)),
        value ->
            value
                .text()
                .map(text -> text.toLowerCase(Locale.ROOT))
                .filter(word -> value.isAmong(value.label(), word, words)));
  }

  /** One of some enum constants, by its name. */
  public static <E extends Enum<E>> ValueType<E> oneOf(E[] constants) {
    List<String> words =
        Stream.of(constants).map(each -> each.name().toLowerCase(Locale.ROOT)).toList();
    return oneOf(words).map(word -> constants[words.indexOf(word)]);
  }

  /** One of two words, read as false and true. */
  public static ValueType<Boolean> either(String wordForFalse, String wordForTrue) {
    return oneOf(List.of(wordForFalse, wordForTrue)).map(wordForTrue::equals);
  }

  /** Converts the result. An {@link IllegalArgumentException} of the parser becomes a problem. */
  public <R> ValueType<R> map(Function<T, R> parser) {
    return of(shape, value -> read(value).flatMap(read -> value.convert(read, parser)));
  }

  /** The result as text, with its position. */
  public ValueType<Located> located() {
    return of(shape, value -> read(value).map(read -> new Located(read.toString(), value.place())));
  }

  /** The same type, described more exactly for editors. */
  public ValueType<T> shaped(ValueShape exact) {
    return of(exact, reader);
  }

  /** Returns nothing if the value is absent, or if it is invalid and has been reported. */
  public Optional<T> read(Value value) {
    return reader.apply(value);
  }
}
