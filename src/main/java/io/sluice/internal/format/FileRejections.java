package io.sluice.internal.format;

import org.jspecify.annotations.Nullable;

/** The messages with which the readers reject a whole file. */
public final class FileRejections {
  private FileRejections() {}

  public static UnreadableFileException empty() {
    return new UnreadableFileException("the file is empty");
  }

  public static UnreadableFileException noColumns() {
    return new UnreadableFileException("the file shows no columns");
  }

  public static UnreadableFileException damagedWorkbook(@Nullable Exception cause) {
    return new UnreadableFileException("the workbook is damaged or cut off", cause);
  }

  public static UnreadableFileException atLine(long line, String cause) {
    return new UnreadableFileException("line " + line + ": " + cause);
  }

  public static String recordTooLong(Limits limits) {
    return "a record is longer than " + limits.recordBytes() + " bytes (sluice.limits.record)";
  }

  public static String tooManyColumns(Limits limits) {
    return "a record has more than " + limits.columns() + " columns (sluice.limits.columns)";
  }

  public static String tooDeep(Limits limits) {
    return "values are nested more than " + limits.depth() + " deep (sluice.limits.depth)";
  }

  public static UnreadableFileException unpacksTooFar(Limits limits) {
    return new UnreadableFileException(
        "the file unpacks to more than "
            + limits.unpacking()
            + " times its size (sluice.limits.unpacking)");
  }
}
