/**
 * Background tasks beside the runs: they send notices, watch for expected files, take triggers from
 * a mailbox, and delete old rows.
 */
package io.sluice.internal.watch;
