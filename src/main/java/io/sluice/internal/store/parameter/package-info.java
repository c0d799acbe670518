/** Keeps a user's SQL statement from silently rounding or cutting the values of its parameters. */
package io.sluice.internal.store.parameter;
