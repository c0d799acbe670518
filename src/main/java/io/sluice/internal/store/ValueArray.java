package io.sluice.internal.store;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** One column of many rows, bound as a single parameter. */
record ValueArray(ColumnType type, List<@Nullable Object> values) {}
