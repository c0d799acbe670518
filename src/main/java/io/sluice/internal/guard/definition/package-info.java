/** Declares and reads the keys of a process of the kind {@code route}. */
package io.sluice.internal.guard.definition;
