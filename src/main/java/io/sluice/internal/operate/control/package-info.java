/** Triggers, pauses and resumes processes, and reads the history of runs and the audit trail. */
package io.sluice.internal.operate.control;
