/**
 * The kind {@code load}: files or a query in, validated rows in a table out. A row goes through
 * {@code source}, {@code evaluate} and {@code write}, which the classes in {@code pass} put
 * together.
 */
package io.sluice.internal.load;
