/**
 * The run from Domino to SQL: which documents it reads, how it finds and removes those that are
 * gone, and its checkpoint.
 */
package io.sluice.internal.sync.pull;
