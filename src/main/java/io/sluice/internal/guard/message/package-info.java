/**
 * Makes a run of each message of a guarded route: runs its records, holds those that fail, and
 * commits them with the position in the message.
 */
package io.sluice.internal.guard.message;
