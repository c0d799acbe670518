package io.sluice.internal.format;

/** The rejections that several kinds of file share. */
final class Refusals {
  private Refusals() {}

  static UnreadableFileException empty() {
    return new UnreadableFileException("the file is empty");
  }

  static UnreadableFileException atLine(long line, String cause) {
    return new UnreadableFileException("line " + line + ": " + cause);
  }

  static String recordTooLong(Limits limits) {
    return "a record is longer than " + limits.recordBytes() + " bytes (sluice.limits.record)";
  }

  static String tooManyColumns(Limits limits) {
    return "a record has more than " + limits.columns() + " columns (sluice.limits.columns)";
  }

  static String tooDeep(Limits limits) {
    return "values are nested more than " + limits.depth() + " deep (sluice.limits.depth)";
  }

  static UnreadableFileException unpacksTooFar(Limits limits) {
    return new UnreadableFileException(
        "the file unpacks to more than "
            + limits.unpacking()
            + " times its size (sluice.limits.unpacking)");
  }
}
