/** Reads business events in key order from tables, from JSON files or from the quarantine. */
package io.sluice.internal.bapi.source;
