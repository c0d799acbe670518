/** What is stored of runs and processes: counts, progress, triggers, pauses and the audit trail. */
package io.sluice.internal.run.state;
