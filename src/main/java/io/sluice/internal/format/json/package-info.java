/**
 * Reads JSON arrays and JSON Lines as records. It also has the strict Jackson mapper that the rest
 * of Sluice uses.
 */
package io.sluice.internal.format.json;
