/**
 * Parses the single values that settings and process files share, such as durations, file patterns
 * and SQL names.
 */
package io.sluice.internal.process.value;
