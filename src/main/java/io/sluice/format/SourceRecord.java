package io.sluice.format;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One record of a file.
 *
 * @param line where it starts, from 1
 * @param text the record as delivered, without its line end
 * @param cells one for each field that the reader was asked for, null where the record has none;
 *     not copied, since millions pass through here
 * @param fault why the record's shape is wrong, in which case its cells are only a best effort
 */
public record SourceRecord(
    long line, String text, List<@Nullable Cell> cells, @Nullable String fault) {}
