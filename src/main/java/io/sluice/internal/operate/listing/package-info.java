/** Reads result rows of any number, and describes their fields for tables and JSON. */
package io.sluice.internal.operate.listing;
