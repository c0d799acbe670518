/**
 * Runs, from the file in the inbox to the last commit. Its parts, each using only those before it:
 * {@code state}, {@code delivery}, {@code scheduler}, {@code inbox}, {@code camel}, {@code
 * pipeline}, {@code kind} and {@code engine}.
 */
package io.sluice.internal.run;
