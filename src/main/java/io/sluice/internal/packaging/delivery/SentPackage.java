package io.sluice.internal.packaging.delivery;

/** A package with the receiver's answers, as the step {@code send} gives it. */
public record SentPackage(GroupedPackage grouped, SendResults results) {

  @Override
  public String toString() {
    return "%d delivered, %d refused, %d not sent"
        .formatted(results.delivered().size(), results.refused().size(), results.unsent().size());
  }
}
