package io.sluice.internal.format;

/**
 * The limits that bound how much memory a file can take.
 *
 * @param recordBytes {@code sluice.limits.record}
 * @param columns {@code sluice.limits.columns}
 * @param depth {@code sluice.limits.depth}, the nesting of JSON and XML
 * @param unpacking {@code sluice.limits.unpacking}, the unpacked size over the packed size
 */
public record Limits(int recordBytes, int columns, int depth, int unpacking) {
  /** The defaults of those settings. */
  public static final Limits DEFAULT = new Limits(8 * 1024 * 1024, 4096, 100, 1000);
}
