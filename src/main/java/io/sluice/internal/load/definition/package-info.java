/** Declares and reads the keys of a process of the kind {@code load}. */
package io.sluice.internal.load.definition;
