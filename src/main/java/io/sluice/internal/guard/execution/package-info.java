/**
 * Runs a record through the steps of a guarded route: gives each step the record's part of the
 * transaction, and tracks which step has failed. Messages and retries both use it.
 */
package io.sluice.internal.guard.execution;
