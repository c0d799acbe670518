/** Counts the held records by error code and by missing value. */
package io.sluice.internal.operate.errors;
