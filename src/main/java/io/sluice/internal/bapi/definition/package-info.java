/**
 * Declares and reads the keys of a process of the kind {@code bapi}: its events, how they map to a
 * call, and where the call goes.
 */
package io.sluice.internal.bapi.definition;
