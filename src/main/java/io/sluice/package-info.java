/**
 * Sluice's Java API: {@link io.sluice.Sluice} and its builder. With the two exception classes that
 * {@code install} throws, this is all that later versions keep. What is public in the packages
 * below this one is internal, as is a method that is hidden from this documentation.
 */
package io.sluice;
