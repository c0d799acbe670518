package io.sluice.internal.format;

/** The kinds of file that Sluice reads. */
public enum Format {
  CSV,
  JSON,
  JSONL,
  XLSX
}
