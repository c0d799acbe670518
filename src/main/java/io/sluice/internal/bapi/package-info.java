/**
 * The kind {@code bapi}, which makes one call of an SAP function for each business event. This
 * package has the process and the steps of its route.
 */
package io.sluice.internal.bapi;
