/**
 * Business events: how they are evaluated, how the quarantine stores them, and whether their calls
 * are due.
 */
package io.sluice.internal.bapi.events;
