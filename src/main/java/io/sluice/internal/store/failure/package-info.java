/** Decides what a failure means: whether one record is held, or the whole run fails. */
package io.sluice.internal.store.failure;
