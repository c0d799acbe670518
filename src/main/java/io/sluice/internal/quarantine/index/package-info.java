/**
 * Finds held records by the code and the missing value of their open errors, without reading the
 * others.
 */
package io.sluice.internal.quarantine.index;
