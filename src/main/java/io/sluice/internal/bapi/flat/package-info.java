/**
 * Flat files for row-based SAP connectors: the rows of a call, writing them safely, and checking
 * any such file.
 */
package io.sluice.internal.bapi.flat;
