package io.sluice.internal.quarantine;

/** What has become of a record in the quarantine. */
public enum HeldStatus {
  HELD,
  RELEASED,
  SUPERSEDED,
  DISCARDED
}
