package io.sluice.internal.quarantine.record;

/** What has become of a record in the quarantine. */
public enum HeldStatus {
  HELD,
  RELEASED,
  SUPERSEDED,
  DISCARDED
}
