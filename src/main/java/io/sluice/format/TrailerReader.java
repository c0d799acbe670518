package io.sluice.format;

import java.io.IOException;
import java.util.List;
import java.util.regex.Matcher;
import org.jspecify.annotations.Nullable;

/** The reader of a file whose last line vouches for the others. */
final class TrailerReader implements RecordReader {
  /** Keeps a user's regular expression away from texts that could overflow its stack. */
  private static final int MOST_CHARACTERS = 4096;

  private final Rows rows;
  private final Matcher matcher;
  private final boolean anchored;
  private final ControlTotals totals;

  /** A row that looked like the trailer but had another after it, on which the cursor stands. */
  private @Nullable SourceRecord lookalike;

  private boolean ahead;
  private boolean verified;
  private @Nullable String lastText;

  TrailerReader(Rows rows, Trailer trailer, List<Field> fields) {
    this.rows = rows;
    this.matcher = trailer.match().matcher("");
    this.anchored = trailer.match().pattern().startsWith("^");
    this.totals = new ControlTotals(trailer, fields);
  }

  @Override
  public @Nullable SourceRecord next() throws IOException {
    if (!advance()) {
      return null;
    }
    SourceRecord record = lookalike != null ? lookalike : rows.record();
    totals.add(record);
    return record;
  }

  @Override
  public boolean skip() throws IOException {
    return totals.hasSums() ? next() != null : advance();
  }

  private boolean advance() throws IOException {
    if (verified) {
      return false;
    }
    if (!ahead && !rows.advance()) {
      throw missing();
    }
    lastText = rows.text();
    SourceRecord candidate = matches(lastText) ? rows.record() : null;
    lookalike = candidate;
    ahead = candidate != null && rows.advance();
    if (candidate != null && !ahead) {
      totals.verify(matcher, candidate.line());
      verified = true;
      return false;
    }
    totals.countRow();
    return true;
  }

  private boolean matches(String text) {
    return text.length() <= MOST_CHARACTERS
        && (matcher.reset(text).matches()
            || matcher.reset(withoutPadding(text)).matches()
            || (anchored && matcher.lookingAt()));
  }

  /** A spreadsheet fills the trailer up with separators to the width of the table. */
  private static String withoutPadding(String text) {
    int end = text.length();
    while (end > 0 && ",;|\t ".indexOf(text.charAt(end - 1)) >= 0) {
      end--;
    }
    return text.substring(0, end).strip();
  }

  private UnreadableFileException missing() {
    return new UnreadableFileException(
        "the trailer is missing, so the file may be cut off: file.trailer expects "
            + matcher.pattern()
            + (lastText == null
                ? ", but there are no rows"
                : ", but the last line is: " + Texts.excerpt(lastText)));
  }

  @Override
  public void close() throws IOException {
    rows.close();
  }
}
