/**
 * The journal of a load: the order of its deliveries, and for each the rows that it has changed and
 * what they were before. It always says what the deliveries would have done had they come in their
 * order.
 */
package io.sluice.internal.load.journal;
