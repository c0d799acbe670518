package io.sluice.internal.draft;

import java.util.Set;
import java.util.function.Predicate;

/**
 * A column of an existing table, for which a draft may suggest a lookup.
 *
 * @param containsMostOf whether it holds most of these values, given as their canonical texts
 */
public record ReferenceColumn(String table, String column, Predicate<Set<String>> containsMostOf) {}
