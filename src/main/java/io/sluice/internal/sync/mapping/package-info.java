/**
 * Converts between the items of a document and the values of columns, in both directions, and
 * applies the rules of the process.
 */
package io.sluice.internal.sync.mapping;
