package io.sluice.store;

/** A column's name and type. */
public record ColumnSpec(String name, ColumnType type) {}
