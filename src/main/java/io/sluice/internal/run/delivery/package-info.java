/**
 * Deliveries: the files and query results that runs work on, their stored bytes, and what is known
 * of earlier ones.
 */
package io.sluice.internal.run.delivery;
