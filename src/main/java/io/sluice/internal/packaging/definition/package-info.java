/** Declares and reads the keys of a process of the kind {@code package}. */
package io.sluice.internal.packaging.definition;
