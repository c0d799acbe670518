/** A held record and its errors, as values. */
package io.sluice.internal.quarantine.record;
