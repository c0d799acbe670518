package io.sluice.internal.sync.push;

/** The kinds of write. Domino grants the right to each separately. */
public enum WriteOperation {
  CREATE,
  EDIT,
  DELETE
}
