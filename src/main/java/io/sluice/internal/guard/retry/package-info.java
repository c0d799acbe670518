/** Sends the held records of a guarded route through it again, and releases those that pass. */
package io.sluice.internal.guard.retry;
