/**
 * Turns the rows of an event into the values of its call, as {@code fields} and {@code tables}
 * describe.
 */
package io.sluice.internal.bapi.mapping;
