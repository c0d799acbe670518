/**
 * The packaging job. It reads a package from the queue, groups its messages, sends them, and writes
 * what has become of each, all in one transaction.
 */
package io.sluice.internal.packaging.delivery;
