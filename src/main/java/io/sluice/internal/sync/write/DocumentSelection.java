package io.sluice.internal.sync.write;

/** What is known about whether the documents of a pass meet {@code select}. */
public enum DocumentSelection {
  /** They do. */
  SELECTED,
  /**
   * They do, and the run has yet to remove the rows of other documents, which may free their keys.
   */
  SELECTED_BEFORE_REMOVALS,
  /** They were read by UNID, so each counts as it did before. */
  AS_BEFORE
}
