/** Tells from hashes of its rows whether a table has changed. */
package io.sluice.internal.store.change;
