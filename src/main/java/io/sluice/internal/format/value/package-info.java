/**
 * Turns the text of a cell into a number, date, boolean or text of its column, or says why it is
 * none. Nothing is rounded or guessed.
 */
package io.sluice.internal.format.value;
