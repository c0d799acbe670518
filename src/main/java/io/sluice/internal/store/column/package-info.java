/** Typed values that are kept column by column, without an object for each. */
package io.sluice.internal.store.column;
