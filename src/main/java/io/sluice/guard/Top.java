package io.sluice.guard;

/**
 * Where in a route its records start.
 *
 * @param name outlasts a restart, unlike the ids that Camel makes up
 * @param steps all that one record goes through
 */
record Top(String name, org.apache.camel.AsyncProcessor steps) {
  /** The name of the top of a route without a split. */
  static final String MESSAGE = "message";

  boolean isMessage() {
    return name.equals(MESSAGE);
  }
}
