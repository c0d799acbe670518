/** The table that keeps every version of the rows of a load. */
package io.sluice.internal.load.history;
