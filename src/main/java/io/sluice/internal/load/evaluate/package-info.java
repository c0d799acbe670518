/**
 * Finds what is to become of each row: rules, repeats, versions, and stored rows that are in its
 * way.
 */
package io.sluice.internal.load.evaluate;
