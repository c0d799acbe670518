/**
 * Stores the exchange of a held record as JSON, applies an operator's fix to it, and makes an
 * exchange of it again.
 */
package io.sluice.internal.guard.snapshot;
