/** The Camel component {@code sluice:} and its endpoints. */
package io.sluice.internal.component;
