package io.sluice.internal.packaging.delivery;

/** What the step {@code pack} gives: a package to deliver, or else the transaction's outcome. */
public sealed interface PackResult permits ClosedPackage, TransactionOutcome {}
