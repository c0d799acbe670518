/**
 * Proposes a {@code load} process for a sample file, for {@code sluice draft}. It profiles the
 * columns, reads the sample with the proposed types, and writes the YAML.
 */
package io.sluice.internal.draft;
