package io.sluice.internal.store.dialect;

import io.sluice.internal.store.metadata.ColumnType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One column of many rows, bound as a single parameter. */
public record ValueArray(ColumnType type, List<@Nullable Object> values) {}
