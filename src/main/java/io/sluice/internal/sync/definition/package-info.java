/**
 * Declares and reads the keys of a process of the kind {@code sync}: its server, its tables and
 * what is written back.
 */
package io.sluice.internal.sync.definition;
